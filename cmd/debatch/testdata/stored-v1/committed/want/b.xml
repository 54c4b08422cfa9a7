<Row kind="b"><V>2</V></Row>
