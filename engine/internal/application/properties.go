package application

import "github.com/debatch/debatch/engine/internal/property"

// The properties of BizTalk's own that an application sets, beside those of a pipeline.
var (
	messageID           = property.OfBizTalk("BTS.MessageID")
	operation           = property.OfBizTalk("BTS.Operation")
	receiveLocationName = property.OfBizTalk("BTS.ReceiveLocationName")
	inboundAdapter      = property.OfBizTalk("BTS.InboundTransportType")
	inboundAddress      = property.OfBizTalk("BTS.InboundTransportLocation")
	outboundAddress     = property.OfBizTalk("BTS.OutboundTransportLocation")
	fileCreationTime    = property.OfBizTalk("FILE.FileCreationTime")
	sendPortName        = property.OfBizTalk("BTS.SPName")

	// An orchestration reaches its bound port or group by promoting one of these, which here hold names.
	sendPortID = property.OfBizTalk("BTS.SPID")
	groupID    = property.OfBizTalk("BTS.SPGroupID")

	// A request and its response have the same token, and only the response has isResponse.
	requestToken = property.OfBizTalk("BTS.EpmRRCorrelationToken")
	isResponse   = property.OfBizTalk("BTS.RouteDirectToTP")
	isRequest    = property.OfBizTalk("BTS.IsRequestResponse")

	errorType = errorReport("ErrorType")
)

func errorReport(name string) *property.Definition { return property.OfBizTalk("ErrorReport." + name) }
