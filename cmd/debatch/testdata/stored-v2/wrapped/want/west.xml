<Box><For>west</For><In><m region="west" n="3"/></In></Box>
