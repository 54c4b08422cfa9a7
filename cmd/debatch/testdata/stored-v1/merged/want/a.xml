<Row kind="a"><V>Zoë</V><V>z</V></Row>
