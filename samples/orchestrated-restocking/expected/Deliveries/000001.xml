<?xml version="1.0" encoding="utf-8"?><p:Promise xmlns:p="urn:example:supplier"><Sku>WB-090</Sku><Date>2026-03-16</Date></p:Promise>
