messages: 6
snapshots:
- Brightwatt.xml
