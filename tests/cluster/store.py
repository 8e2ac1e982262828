"""MinIO with a CA of its own, behind a relay that can hold a Job at a known point in its work."""

import math
import os
import socket
import ssl
import subprocess
import threading
import urllib.request
import uuid
from contextlib import closing, suppress

import botocore.session
from kube import until

KEY, SECRET = "cluster-key", uuid.uuid4().hex


class Store:
    def __init__(self, folder, address):
        self.folder, self.ca = folder, folder / "ca.crt"
        self._certify(address)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.relay = Relay(address, self.port)
        self.for_tests = {
            "AWS_ACCESS_KEY_ID": KEY,
            "AWS_SECRET_ACCESS_KEY": SECRET,
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_ENDPOINT_URL": f"https://127.0.0.1:{self.port}",
            "AWS_CA_BUNDLE": str(self.ca),
        }

    def secret_for_pods(self, policy):
        """With keys that may do only what the policy allows."""
        sts = botocore.session.Session().create_client("sts", endpoint_url=self.for_tests["AWS_ENDPOINT_URL"])
        with closing(sts):
            role = {"RoleArn": "arn:minio:iam:::role/pods", "RoleSessionName": "pods", "DurationSeconds": 6 * 3600}
            keys = sts.assume_role(**role, Policy=policy)["Credentials"]
        self.keys_for_pods = {
            "AWS_ACCESS_KEY_ID": keys["AccessKeyId"],
            "AWS_SECRET_ACCESS_KEY": keys["SecretAccessKey"],
            "AWS_SESSION_TOKEN": keys["SessionToken"],
        }
        place = {"AWS_ENDPOINT_URL": f"https://{self.relay.address}", "AWS_CA_BUNDLE": "/etc/s3/ca.crt"}
        return self.for_tests | self.keys_for_pods | place | {"ca.crt": self.ca.read_text()}

    def _certify(self, address):
        (self.folder / "certs").mkdir()
        new = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2"
        for options in (
            "-subj /CN=ca -keyout ca.key -out ca.crt -addext keyUsage=keyCertSign",
            "-subj /CN=s3 -keyout certs/private.key -out certs/public.crt -CA ca.crt -CAkey ca.key "
            f"-addext basicConstraints=CA:FALSE -addext subjectAltName=IP:{address},IP:127.0.0.1",
        ):
            subprocess.run(f"{new} {options}".split(), cwd=self.folder, check=True, capture_output=True)

    def start(self):
        quiet = {"MINIO_UPDATE": "off", "MINIO_BROWSER": "off", "MINIO_CALLHOME_ENABLE": "off"}
        self.server = subprocess.Popen(
            ["minio", "server", "--quiet", "--address", f"127.0.0.1:{self.port}", "--certs-dir", "certs", "data"],
            cwd=self.folder,
            env=os.environ | quiet | {"MINIO_ROOT_USER": KEY, "MINIO_ROOT_PASSWORD": SECRET},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        until(self._is_up, "MinIO")

    def _is_up(self):
        with suppress(OSError):
            return self.fetch(f"https://127.0.0.1:{self.port}/minio/health/cluster") == b""

    def fetch(self, url):
        """With no credentials."""
        with urllib.request.urlopen(url, context=ssl.create_default_context(cafile=self.ca), timeout=30) as response:
            return response.read()

    def kill(self):
        self.server.kill()
        self.server.wait()


class Relay:
    def __init__(self, address, port):
        self.listener, self.port = socket.create_server((address, 0), backlog=512), port
        self.address = f"{address}:{self.listener.getsockname()[1]}"
        self.allowance, self.changed = math.inf, threading.Condition()
        threading.Thread(target=self._accept, daemon=True).start()

    def hold_after(self, uploaded_bytes):
        with self.changed:
            self.allowance = uploaded_bytes
            self.changed.notify_all()

    def release(self):
        self.hold_after(math.inf)

    def is_holding(self):
        return self.allowance <= 0

    def close(self):
        self.release()
        with suppress(OSError), self.listener:
            self.listener.shutdown(socket.SHUT_RDWR)

    def _accept(self):
        with suppress(OSError):
            while True:
                threading.Thread(target=self._serve, args=self.listener.accept()[:1], daemon=True).start()

    def _serve(self, pod):
        with suppress(OSError), pod, socket.create_connection(("127.0.0.1", self.port)) as server:
            for end in pod, server:
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            (answers := threading.Thread(target=self._pass, args=(server, pod, False), daemon=True)).start()
            self._pass(pod, server, True)
            answers.join()

    def _pass(self, source, target, is_upload):
        with suppress(OSError):
            while data := source.recv(2**18):
                if is_upload:
                    with self.changed:
                        self.changed.wait_for(lambda: self.allowance > 0)
                        self.allowance -= len(data)
                target.sendall(data)
        with suppress(OSError):
            target.shutdown(socket.SHUT_RDWR)
