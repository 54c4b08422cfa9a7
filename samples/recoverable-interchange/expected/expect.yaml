messages: 6
suspended: 2
errors:
- {code: bad-date, line: 3}
- {code: invalid-value, line: 5}
snapshots:
  - accepted.txt
