messages: 9
instances:
- {orchestration: Example.Restocking.Restock, state: completed}
snapshots:
- Deliveries/000001.xml
- Deliveries/000002.xml
- Shop/000001.xml
- Shop/000002.xml
- Supplier/000001.xml
- Supplier/000002.xml
