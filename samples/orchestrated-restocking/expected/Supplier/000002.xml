<?xml version="1.0" encoding="utf-8"?><s:Product xmlns:s="urn:example:stock"><Sku>HS-204</Sku><Name>Garden hose</Name><Stock>7</Stock></s:Product>
