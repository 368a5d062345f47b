"""An OAuth issuer on loopback: it signs tokens and publishes its keys."""

import json
import time

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa

AUDIENCE = "https://bridge.example/mcp"


def new_key():
    return rsa.generate_private_key(65537, 2048)


class Issuer:
    def __init__(self, site):
        self.url, self.keys, self.is_up = site.other, {"first": new_key()}, True
        self.jwks_url = site.page(self._publish).replace(site.url, site.other)

    def claims(self, subject, **changes):
        usual = {"iss": self.url, "aud": AUDIENCE, "sub": subject, "exp": time.time() + 600, "scope": "openid tabs"}
        return {name: claim for name, claim in (usual | changes).items() if claim is not None}

    def token(self, subject, *, key=None, key_id=None, **changes):
        key_id = key_id or list(self.keys)[-1]
        return jwt.encode(self.claims(subject, **changes), key or self.keys[key_id], "RS256", {"kid": key_id})

    def _publish(self, request):
        keys = [
            jwt.algorithms.RSAAlgorithm.to_jwk(key.public_key(), as_dict=True) | {"kid": key_id}
            for key_id, key in self.keys.items()
        ]
        request.reply(json.dumps({"keys": keys}) if self.is_up else "", 200 if self.is_up else 503)
