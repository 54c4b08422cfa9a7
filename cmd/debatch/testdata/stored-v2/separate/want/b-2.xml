<m kind="b" n="2"/>
