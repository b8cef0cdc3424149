#include "signing/RequestDocument.h"

#include "model/Encoding.h"
#include "signing/Digest.h"

namespace countersign::signing {

RequestDocument::RequestDocument(std::string_view bytes)
    : m_contents(
          std::make_shared<const Contents>(Contents{std::string(bytes), model::decodeRequest(bytes), sha256Hex(bytes)}))
{
}

} // namespace countersign::signing
