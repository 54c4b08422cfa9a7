messages: 11
instances:
- {orchestration: Example.Statements.GatherReadings, state: completed, count: 3}
snapshots:
- Statements/Brightwatt.xml
- Statements/Tidal Power.xml
- Statements/Upland Wind.xml
