<Box><For>east</For><In><?app open?><m region="east" n="1"/><m region="east" n="2"/></In></Box>
