<m kind="c" n="3"/>
