#include "ui/link/Document.h"

#include "model/Encoding.h"
#include "signing/Digest.h"

namespace countersign::ui {

Document::Document(const model::RequestId& id, std::string bytes)
    : m_bytes(std::move(bytes))
    , m_sha256(signing::sha256Hex(m_bytes))
    , m_request(model::decodeRequest(m_bytes))
{
    if (m_request.id != id) {
        throw model::FormatError("id: " + m_request.id + " where " + id + " was asked for");
    }
}

} // namespace countersign::ui
