messages: 3
snapshots:
  - invoices.txt
