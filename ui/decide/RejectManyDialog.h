#pragma once

#include "ui/decide/SigningDialog.h"
#include "ui/link/Document.h"

namespace countersign::ui {

class CellTable;

/// Rejects several requests for one reason, each with a receipt of its own. It stays open if any was not rejected,
/// and says why beside it. Signing again tries only those.
class RejectManyDialog final : public SigningDialog {
public:
    struct Candidate {
        QString title;
        QString place;
        /// Null where there are no bytes to sign.
        std::shared_ptr<const Document> document;
    };

    RejectManyDialog(const std::vector<Candidate>& candidates, KeyHolder& keys, GateLink& link, QWidget* parent);

protected:
    bool isComplete() const override;
    QString lapse() const override;
    control::CallBody signedCall(const signing::Signer& signer) const override;
    std::optional<QString> receive(const control::ReplyBody& reply) override;
    bool hasMoreToSign() const override { return !m_untried.isEmpty(); }

private:
    struct Rejection {
        int row;
        std::shared_ptr<const Document> document;
    };

    void showResult(int row, const QString& text, Tone tone);

    CellTable* m_table;
    QLineEdit* m_reason;
    QList<Rejection> m_untried;
    QList<Rejection> m_failed;
    int m_rejected = 0;
};

} // namespace countersign::ui
