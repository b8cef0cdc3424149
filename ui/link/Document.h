#pragma once

#include "model/Request.h"

namespace countersign::ui {

/// A request's exact bytes, with what the console itself makes of them. What is drawn and what is signed both come
/// from one Document, so that they cannot differ.
class Document {
public:
    /// Throws model::FormatError, also if the bytes are those of a request other than `id`.
    Document(const model::RequestId& id, std::string bytes);

    const std::string& bytes() const { return m_bytes; }
    const std::string& sha256() const { return m_sha256; }
    const model::Request& request() const { return m_request; }

private:
    std::string m_bytes;
    std::string m_sha256;
    model::Request m_request;
};

} // namespace countersign::ui
