<m kind="e" n="6"/>
