<?xml version="1.0" encoding="utf-8"?><s:Product xmlns:s="urn:example:stock"><Sku>CP-550</Sku><Name>Compost 50 l</Name><Stock>62</Stock></s:Product>
