input: readings.csv
receive:
  header: Columns.xsd
  schema: MeterRow.xsd
steps:
  - map: RowToReading.btm
  - group:
      by: Supplier
      envelope: Readings.xsd
      timeout: 30s
  - map: ReadingsToStatement.btm
send:
  - name: statements
    file: "%Supplier%.xml"
