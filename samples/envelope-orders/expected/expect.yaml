messages: 4
snapshots:
  - 000001.xml
  - 000002.xml
  - 000003.xml
  - 000004.xml
