messages: 1
snapshots:
  - 000001.xml
