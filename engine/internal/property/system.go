package property

import (
	"regexp"
	"strings"
	"sync"
)

const (
	spacePrefix      = "http://schemas.microsoft.com/BizTalk/"
	errorReportSpace = spacePrefix + "2005/error-report"
)

// bizTalkSpaces has the XML namespace of each of BizTalk's own property schemas, by its .NET namespace.
var bizTalkSpaces = map[string]string{
	"BTS":             systemSpace,
	"FILE":            fileSpace,
	"XMLNORM":         xmlNormSpace,
	"ErrorReport":     errorReportSpace,
	"BTF2":            spacePrefix + "2003/btf2-properties",
	"FTP":             spacePrefix + "2003/ftp-properties",
	"HTTP":            spacePrefix + "2003/http-properties",
	"MIME":            spacePrefix + "2003/mime-properties",
	"MSMQ":            spacePrefix + "2003/msmq-properties",
	"MSMQT":           spacePrefix + "2003/msmqt-properties",
	"MQSeries":        spacePrefix + "2003/mqs-properties",
	"POP3":            spacePrefix + "2003/pop3-properties",
	"SMTP":            spacePrefix + "2003/smtp-properties",
	"SOAP":            spacePrefix + "2003/soap-properties",
	"SQL":             spacePrefix + "2003/sql-properties",
	"SFTP":            spacePrefix + "2012/Adapter/sftp-properties",
	"SBMessaging":     spacePrefix + "2012/Adapter/BrokeredMessage-properties",
	"WCF":             spacePrefix + "2006/01/Adapters/WCF-properties",
	"WSS":             spacePrefix + "2006/WindowsSharePointServices-properties",
	"MessageTracking": spacePrefix + "2003/messagetracking-properties",
	"LEGACY":          spacePrefix + "2003/legacy-properties",
	"EDI":             "http://schemas.microsoft.com/Edi/PropertySchema",
	"EdiOverride":     spacePrefix + "2006/edi-properties",
	"EdiIntAS":        spacePrefix + "2006/as2-properties",

	"Microsoft.BizTalk.XLANGs.BTXEngine": spacePrefix + "2003/xlangs-properties",
}

// bizTalkPrefixes is the reverse of bizTalkSpaces.
var bizTalkPrefixes = func() map[string]string {
	prefixes := make(map[string]string, len(bizTalkSpaces))
	for prefix, space := range bizTalkSpaces {
		prefixes[space] = prefix
	}
	return prefixes
}()

// bizTalkTypes has the XSD type of those of BizTalk's properties that are not text, by their .NET names.
var bizTalkTypes = func() map[string]string {
	types := map[string]string{}
	for builtin, names := range map[string]string{
		"boolean": "BTS.AckRequired BTS.IsRequestResponse BTS.IsSolicitResponse BTS.IsDynamicSend BTS.LastInterchangeMessage BTS.RouteDirectToTP " +
			"BTS.SuspendAsNonResumable BTS.SuspendMessageOnRoutingFailure BTS.SuppressRoutingFailureDiagnosticInfo BTS.SyncRequestResponse " +
			"FILE.AllowCacheOnWrite FILE.UseTempFileOnWrite FTP.PassiveMode FTP.UseSsl HTTP.EnableChunkedEncoding HTTP.UseProxy " +
			"HTTP.UseHandlerProxySettings HTTP.UseSSO MIME.IsMultipartRelated MSMQ.Transactional MSMQ.Recoverable SMTP.DeliveryReceipt " +
			"SMTP.ReadReceipt SOAP.UseSoap12 WCF.EnableTransaction WCF.PropagateFaultMessage WCF.UseSSO WCF.IsFault " +
			"XMLNORM.AddXMLDeclaration XMLNORM.AllowUnrecognizedMessage XMLNORM.PreserveBom XMLNORM.PromotePropertiesOnly " +
			"EDI.ToBeBatched EDI.ToBeRouted EDI.IsSystemGeneratedAck",
		"int": "BTS.ActualRetryCount BTS.InterchangeSequenceNumber BTS.RetryCount BTS.RetryInterval BTS.AckFailureCategory ErrorReport.FailureCategory " +
			"HTTP.RequestTimeout HTTP.MaxRedirects HTTP.ProxyPort HTTP.ResponseStatusCode MSMQ.Priority MSMQ.AppSpecific " +
			"SOAP.ClientConnectionTimeout WCF.MaxReceivedMessageSize XMLNORM.ProcessingInstructionOption",
		"unsignedInt": "FILE.CopyMode SMTP.MessagePartsAttachments SMTP.SMTPAuthenticate",
		"dateTime":    "FILE.FileCreationTime ErrorReport.FailureTime MSMQ.ArrivedTime MSMQ.SentTime",
	} {
		for name := range strings.FieldsSeq(names) {
			types[name] = builtin
		}
	}
	return types
}()

// OfBizTalk returns one of BizTalk's own properties by its .NET name, such as BTS.Operation.
// It returns nil if the name is in none of BizTalk's property schemas. Which names each of those has is not checked.
func OfBizTalk(name string) *Definition {
	dot := strings.LastIndexByte(name, '.')
	if dot < 0 || bizTalkSpaces[name[:dot]] == "" {
		return nil
	}
	d := Define(bizTalkSpaces[name[:dot]], name[dot+1:])
	d.Type = bizTalkTypes[name]
	d.Sensitive = IsCredential(name)
	return d
}

var credentialName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)password|pwd|secret|connectionstring|apikey|accesskey|headers$`)
})

// IsCredential reports whether a property, by its .NET name, may hold a password or a key.
func IsCredential(name string) bool { return credentialName().MatchString(name) }
