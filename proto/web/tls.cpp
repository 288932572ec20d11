#include "proto/web/tls_state.hpp"

#include "proto/web/windows_authorities.hpp"
#include "server/base/paths.hpp"

#include <openssl/err.h>

#include <stdexcept>
#include <system_error>

namespace ambit::web {
namespace {

SharedTls new_tls() {
    auto tls = std::make_shared<Tls>();
    SSL_CTX* const context = tls->context.native_handle();
    SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
    SSL_CTX_set_options(context, SSL_OP_NO_RENEGOTIATION);
    ERR_clear_error();
    return tls;
}

/// `result` is that of an OpenSSL call, whose first error is the one nearest the cause.
void require_loaded(int result, const char* what, const std::filesystem::path& file,
                    const char* advice) {
    if (result == 1) {
        return;
    }
    const unsigned long error = ERR_get_error();
    const char* const reason = ERR_reason_error_string(error);
    ERR_clear_error();
    throw std::invalid_argument(
        std::string("cannot use the TLS ") + what + " " + utf8_of(file) + ": " +
        (ERR_GET_LIB(error) == ERR_LIB_SYS
             ? std::generic_category().message(ERR_GET_REASON(error))
             : std::string(reason != nullptr ? reason : "it is not valid") + "; " + advice));
}

}  // namespace

SharedTls server_tls(const std::filesystem::path& certificate_chain,
                     const std::filesystem::path& key) {
    SharedTls tls = new_tls();
    SSL_CTX* const context = tls->context.native_handle();
    // OpenSSL would otherwise ask the terminal for a password, and the tick would wait.
    SSL_CTX_set_default_passwd_cb(context, [](char*, int, int, void*) { return 0; });
    require_loaded(SSL_CTX_use_certificate_chain_file(context, utf8_of(certificate_chain).c_str()),
                   "certificate", certificate_chain, "it must be in PEM");
    const char* const advice = "it must be the certificate's own key, in PEM, with no password";
    require_loaded(SSL_CTX_use_PrivateKey_file(context, utf8_of(key).c_str(), SSL_FILETYPE_PEM),
                   "key", key, advice);
    require_loaded(SSL_CTX_check_private_key(context), "key", key, advice);
    return tls;
}

SharedTls client_tls(const std::filesystem::path& also_trusted) {
    SharedTls tls = new_tls();
    SSL_CTX* const context = tls->context.native_handle();
    SSL_CTX_set_verify(context, SSL_VERIFY_PEER, nullptr);
#ifdef _WIN32
    SSL_CTX_set_cert_verify_callback(context, verify_with_windows, nullptr);
#else
    SSL_CTX_set_default_verify_paths(context);
#endif
    if (!also_trusted.empty()) {
        require_loaded(
            SSL_CTX_load_verify_locations(context, utf8_of(also_trusted).c_str(), nullptr),
            "certificates", also_trusted, "they must be in PEM");
        // A server's own certificate may be trusted without its authority's.
        X509_VERIFY_PARAM_set_flags(SSL_CTX_get0_param(context), X509_V_FLAG_PARTIAL_CHAIN);
    }
    return tls;
}

SharedTls unchecking_client_tls() {
    return new_tls();
}

std::string describe_certificate(const SharedTls& tls) {
    const X509* const certificate = SSL_CTX_get0_certificate(tls->context.native_handle());
    const std::unique_ptr<BIO, int (*)(BIO*)> out(BIO_new(BIO_s_mem()), BIO_free);
    X509_NAME_print_ex(out.get(), X509_get_subject_name(certificate), 0, XN_FLAG_RFC2253);
    BIO_puts(out.get(), ", which expires on ");
    ASN1_TIME_print(out.get(), X509_get0_notAfter(certificate));
    std::string text(BIO_ctrl_pending(out.get()), '\0');
    BIO_read(out.get(), text.data(), static_cast<int>(text.size()));
    return text;
}

}  // namespace ambit::web
