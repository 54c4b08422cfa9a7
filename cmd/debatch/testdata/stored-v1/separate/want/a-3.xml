<Row kind="a" n="3">z</Row>
