use rustls::{
    CertificateError, InconsistentKeys,
    crypto::aws_lc_rs,
    pki_types::{CertificateDer, PrivateKeyDer, SubjectPublicKeyInfoDer, pem::PemObject},
    sign::CertifiedKey,
};

use crate::{Fingerprint, TlsError};

/// A server's certificate chain and its key.
pub struct Identity {
    certificate_pem: String,
    key_pem: String,
    chain: Vec<CertificateDer<'static>>,
    key: PrivateKeyDer<'static>,
    fingerprint: Fingerprint,
}

impl Identity {
    /// A new self-signed certificate, which clients can only trust by its fingerprint.
    pub fn generate() -> Result<Self, TlsError> {
        let made = rcgen::generate_simple_self_signed(["localhost".to_owned()])?;
        Self::from_pem(made.cert.pem(), made.signing_key.serialize_pem())
    }

    pub fn from_pem(certificate_pem: String, key_pem: String) -> Result<Self, TlsError> {
        let chain: Vec<_> = CertificateDer::pem_slice_iter(certificate_pem.as_bytes())
            .collect::<Result<_, _>>()
            .map_err(|_| TlsError::NotPem("certificate"))?;
        let fingerprint = Fingerprint::of(chain.first().ok_or(TlsError::NotPem("certificate"))?);
        let key = PrivateKeyDer::from_pem_slice(key_pem.as_bytes())
            .map_err(|_| TlsError::NotPem("key"))?;
        Ok(Self { certificate_pem, key_pem, chain, key, fingerprint })
    }

    pub fn fingerprint(&self) -> Fingerprint {
        self.fingerprint
    }

    /// Fails if the key is not the certificate's.
    pub fn certified_key(&self) -> Result<CertifiedKey, TlsError> {
        let key =
            aws_lc_rs::default_provider().key_provider.load_private_key(self.key.clone_key())?;
        if key.public_key() != Some(public_key_of(&self.chain[0])?) {
            return Err(rustls::Error::from(InconsistentKeys::KeyMismatch).into());
        }
        Ok(CertifiedKey::new(self.chain.clone(), key))
    }

    pub fn certificate_pem(&self) -> &str {
        &self.certificate_pem
    }

    pub fn key_pem(&self) -> &str {
        &self.key_pem
    }
}

/// Also of a version 1 certificate, which LibreSSL and older OpenSSL make unless told otherwise.
/// webpki reads those only as trust anchors, which is what a pinned certificate is.
pub(crate) fn public_key_of(
    certificate: &CertificateDer<'_>,
) -> Result<SubjectPublicKeyInfoDer<'static>, rustls::Error> {
    let anchor = webpki::anchor_from_trusted_cert(certificate);
    Ok(webpki::spki_for_anchor(&anchor.map_err(|_| CertificateError::BadEncoding)?))
}
