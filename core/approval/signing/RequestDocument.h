#pragma once

#include "model/Request.h"

#include <memory>

namespace countersign::signing {

/// A request's exact bytes, with what they say and their digest. Making one takes time in proportion to their size.
/// It is then immutable, and cheap to copy.
class RequestDocument {
public:
    /// Throws model::FormatError.
    explicit RequestDocument(std::string_view bytes);

    [[nodiscard]] const std::string& bytes() const { return m_contents->bytes; }
    [[nodiscard]] const model::Request& request() const { return m_contents->request; }
    [[nodiscard]] const std::string& sha256() const { return m_contents->sha256; }

private:
    struct Contents {
        std::string bytes;
        model::Request request;
        std::string sha256;
    };

    std::shared_ptr<const Contents> m_contents;
};

} // namespace countersign::signing
