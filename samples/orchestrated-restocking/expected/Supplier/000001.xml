<?xml version="1.0" encoding="utf-8"?><s:Product xmlns:s="urn:example:stock"><Sku>WB-090</Sku><Name>Wheelbarrow</Name><Stock>0</Stock></s:Product>
