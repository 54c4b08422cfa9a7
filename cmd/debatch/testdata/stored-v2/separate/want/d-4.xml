<m kind="d" n="4"/>
