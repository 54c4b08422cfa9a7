messages: 1
snapshots:
  - 000001.xml
  - 000002.xml
  - 000003.xml
