#pragma once

#include "session/Examiner.h"

namespace countersign::session {

/// Even freeing a large tree takes long enough for others to notice. However its scope ends, this takes a large batch
/// and its examination from the two variables, and leaves them to a worker.
class Disposal {
public:
    Disposal(Host& host, std::shared_ptr<Batch>& batch, std::shared_ptr<Examination>& examination)
        : m_host(host)
        , m_batch(batch)
        , m_examination(examination)
    {
    }

    Disposal(const Disposal&) = delete;
    Disposal& operator=(const Disposal&) = delete;

    ~Disposal()
    {
        if (m_batch->unit.bytes.size() > inlineUnitBytes) {
            m_host.offload(Lane::Parsing, [spent = std::pair(std::move(m_batch), std::move(m_examination))] {});
        }
    }

private:
    Host& m_host;
    std::shared_ptr<Batch>& m_batch;
    std::shared_ptr<Examination>& m_examination;
};

} // namespace countersign::session
