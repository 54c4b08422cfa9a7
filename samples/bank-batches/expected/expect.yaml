messages: 5
snapshots:
  - by-company.ach
