messages: 3
snapshots:
  - companies-000001.xml
  - companies-000002.xml
  - companies-000003.xml
