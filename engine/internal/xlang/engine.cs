// The part of BizTalk's engine from which helper classes derive to make a message of their own.
using System;
using Microsoft.XLANGs.BaseTypes;

namespace Microsoft.BizTalk.XLANGs.BTXEngine
{
    public class BTXMessage
    {
        readonly string name;
        // It is null until it has a body.
        XLANGMessage message;

        protected BTXMessage(string name, Microsoft.XLANGs.Core.Context context) { this.name = name; }

        public XLANGPart this[int index] { get { return message[index]; } }
        public XLANGPart this[string partName] { get { return message[partName]; } }

        public void AddPart(object content, string partName)
        {
            if (message == null) message = XLANGMessage.WithBody(name, content, partName);
            else message.AddPart(content, partName);
        }

        public void SetPropertyValue(Type property, object value) { message.SetPropertyValue(property, value); }
        public XLANGMessage GetMessageWrapperForUserCode() { return message; }
    }
}
