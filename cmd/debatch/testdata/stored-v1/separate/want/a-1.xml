<Row kind="a" n="1">Zoë</Row>
