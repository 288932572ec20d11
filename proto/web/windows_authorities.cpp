// Windows downloads a root certificate only when a chain first needs it, and keeps its own list of
// those that it distrusts. A copy of its store would miss both, so it is asked about each chain.
// Names and dates are left to OpenSSL, so that they are checked as on every other system.
#ifdef _WIN32

#include "proto/web/windows_authorities.hpp"

// The order matters: OpenSSL undefines the macros of wincrypt.h that clash with its own names.
// clang-format off
#include <winsock2.h>
#include <windows.h>
#include <wincrypt.h>
#include <openssl/x509.h>
// clang-format on

#include <memory>

namespace ambit::web {
namespace {

template <auto release>
struct Releasing {
    void operator()(auto* held) const { release(held); }
};

void close_store(HCERTSTORE store) {
    CertCloseStore(store, 0);
}

void free_certificates(STACK_OF(X509) * certificates) {
    sk_X509_pop_free(certificates, X509_free);
}

using Store = std::unique_ptr<void, Releasing<close_store>>;
using Certificate = std::unique_ptr<const CERT_CONTEXT, Releasing<CertFreeCertificateContext>>;
using Chain = std::unique_ptr<const CERT_CHAIN_CONTEXT, Releasing<CertFreeCertificateChain>>;
using Certificates = std::unique_ptr<STACK_OF(X509), Releasing<free_certificates>>;

Certificate add_to(const Store& store, X509* certificate) {
    unsigned char* bytes = nullptr;
    const int size = i2d_X509(certificate, &bytes);
    PCCERT_CONTEXT added = nullptr;
    if (store && size > 0) {
        CertAddEncodedCertificateToStore(store.get(), X509_ASN_ENCODING, bytes, size,
                                         CERT_STORE_ADD_ALWAYS, &added);
    }
    OPENSSL_free(bytes);
    return Certificate(added);
}

/// The chain from the server's certificate to an authority. Null if Windows does not trust it.
Chain trusted_chain(X509_STORE_CTX* check) {
    const Store sent(CertOpenStore(CERT_STORE_PROV_MEMORY, 0, 0, 0, nullptr));
    const Certificate server = add_to(sent, X509_STORE_CTX_get0_cert(check));
    const STACK_OF(X509)* const others = X509_STORE_CTX_get0_untrusted(check);
    for (int i = 0; i < sk_X509_num(others); ++i) {
        add_to(sent, sk_X509_value(others, i));
    }

    char for_servers[] = szOID_PKIX_KP_SERVER_AUTH;
    char* usage = for_servers;
    CERT_CHAIN_PARA wanted{};
    wanted.cbSize = sizeof wanted;
    wanted.RequestedUsage = {USAGE_MATCH_TYPE_AND, {1, &usage}};
    // This is CERT_CHAIN_DISABLE_AIA, which MinGW lacks. Without it, a stranger's certificate could
    // keep the caller waiting for an address of its choice.
    constexpr DWORD fetch_no_issuers = 0x2000;
    PCCERT_CHAIN_CONTEXT found = nullptr;
    if (!server || CertGetCertificateChain(nullptr, server.get(), nullptr, sent.get(), &wanted,
                                           fetch_no_issuers, nullptr, &found) == 0) {
        return nullptr;
    }
    Chain chain(found);
    const DWORD faults = chain->TrustStatus.dwErrorStatus & ~DWORD{CERT_TRUST_IS_NOT_TIME_VALID};
    return faults == 0 ? std::move(chain) : nullptr;
}

Certificates certificates_of(const CERT_SIMPLE_CHAIN& chain) {
    Certificates certificates(sk_X509_new_null());
    for (DWORD i = 0; i < chain.cElement; ++i) {
        const CERT_CONTEXT& encoded = *chain.rgpElement[i]->pCertContext;
        const unsigned char* bytes = encoded.pbCertEncoded;
        X509* const certificate =
            d2i_X509(nullptr, &bytes, static_cast<long>(encoded.cbCertEncoded));
        if (certificate != nullptr && sk_X509_push(certificates.get(), certificate) <= 0) {
            X509_free(certificate);
        }
    }
    return certificates;
}

}  // namespace

int verify_with_windows(X509_STORE_CTX* check, void* /*unused*/) {
    Certificates trusted;
    if (const Chain chain = trusted_chain(check)) {
        trusted = certificates_of(*chain->rgpChain[0]);
        X509_STORE_CTX_set0_trusted_stack(check, trusted.get());
    }
    return X509_verify_cert(check) == 1 ? 1 : 0;
}

}  // namespace ambit::web

#endif
