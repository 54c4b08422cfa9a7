<?xml version="1.0" encoding="utf-8"?><s:Product xmlns:s="urn:example:stock"><Sku>TR-017</Sku><Name>Hand trowel</Name><Stock>140</Stock></s:Product>
