<?xml version="1.0" encoding="utf-8"?><p:Promise xmlns:p="urn:example:supplier"><Sku>HS-204</Sku><Date>2026-03-09</Date></p:Promise>
