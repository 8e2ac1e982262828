# How pods reach S3. Fill in a copy outside the repository and apply that. With workload identity, no Secret is needed.
# Each key becomes an environment variable, and a file in /etc/s3.
apiVersion: v1
kind: Secret
metadata:
  name: autotuab-s3
  namespace: autotuab
stringData:
  AWS_ACCESS_KEY_ID: your-key-id
  AWS_SECRET_ACCESS_KEY: your-secret-key
  AWS_DEFAULT_REGION: us-east-1

  # For a store other than AWS:
  # AWS_ENDPOINT_URL: https://s3.example.org

  # For a certificate from your own CA:
  # AWS_CA_BUNDLE: /etc/s3/ca.crt
  # ca.crt: |
  #   -----BEGIN CERTIFICATE-----

  # For an archive with keys of its own, beside the setting `s3.archive.profile: archive`:
  # AWS_SHARED_CREDENTIALS_FILE: /etc/s3/credentials
  # credentials: |
  #   [archive]
  #   aws_access_key_id = its-key-id
  #   aws_secret_access_key = its-secret-key
