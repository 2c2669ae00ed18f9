"""Throwaway certificates, for TLS on loopback."""

import ssl
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat


class Certificate:
    """An authority's, unless it is for an `address`."""

    def __init__(self, name, issuer=None, *, address=None, issuer_at=None, days=30):
        self.key, self.name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string(name)
        issuer, now, signs = issuer or self, datetime.now(UTC), address is None
        extensions = [
            (x509.BasicConstraints(signs, None), True),
            (x509.KeyUsage(True, False, False, False, False, signs, signs, False, False), True),
            (x509.SubjectKeyIdentifier.from_public_key(self.key.public_key()), False),
            (x509.AuthorityKeyIdentifier.from_issuer_public_key(issuer.key.public_key()), False),
        ]
        if address:
            extensions.append((x509.SubjectAlternativeName([x509.IPAddress(ip_address(address))]), False))
            extensions.append((x509.ExtendedKeyUsage([x509.ExtendedKeyUsageOID.SERVER_AUTH]), False))
        if issuer_at:
            where = x509.AccessDescription(
                x509.AuthorityInformationAccessOID.CA_ISSUERS, x509.UniformResourceIdentifier(issuer_at)
            )
            extensions.append((x509.AuthorityInformationAccess([where]), False))
        builder = x509.CertificateBuilder(
            issuer.name, self.name, self.key.public_key(), 1, now - timedelta(9), now + timedelta(days)
        )
        for extension, critical in extensions:
            builder = builder.add_extension(extension, critical)
        self.signed = builder.sign(issuer.key, hashes.SHA256())
        self.pem, self.der = self.signed.public_bytes(Encoding.PEM), self.signed.public_bytes(Encoding.DER)

    def server_context(self, file):
        """For a server that sends this certificate and no other. Python can only load it from a file."""
        key = self.key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
        file.write_bytes(key + self.pem)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(file)
        return context
