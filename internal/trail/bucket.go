package trail

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"strings"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
)

// bucket is a shelf in S3.
type bucket struct {
	client       *minio.Client
	name, prefix string
}

// The address is not repeated, as it may hold a password.
var errAddress = errors.New("an audit log's address is a folder, or s3://BUCKET/PREFIX with no parameters but endpoint=https://HOST and region=NAME; " +
	"credentials go into AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY")

func openBucket(address string) (*bucket, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "s3" || parsed.Host == "" || parsed.User != nil {
		return nil, errAddress
	}
	query := parsed.Query()
	region := cmp.Or(query.Get("region"), os.Getenv("AWS_REGION"))
	endpoint, err := url.Parse(cmp.Or(query.Get("endpoint"), "https://s3.amazonaws.com"))
	query.Del("region")
	query.Del("endpoint")
	if err != nil || len(query) > 0 || endpoint.Scheme != "https" && endpoint.Scheme != "http" || endpoint.User != nil || strings.Trim(endpoint.Path, "/") != "" {
		return nil, errAddress
	}
	sources := []credentials.Provider{&credentials.EnvAWS{}, &credentials.FileAWSCredentials{}}
	// Only a pod's own role is asked for, never the node's.
	if os.Getenv("AWS_WEB_IDENTITY_TOKEN_FILE") != "" || os.Getenv("AWS_CONTAINER_CREDENTIALS_FULL_URI") != "" {
		sources = append(sources, &credentials.IAM{})
	}
	client, err := minio.New(endpoint.Host, &minio.Options{
		Creds: credentials.NewChainCredentials(sources), Secure: endpoint.Scheme == "https", Region: region, MaxRetries: 3,
	})
	if err != nil {
		return nil, fmt.Errorf("the audit log's endpoint: %w", err)
	}
	return &bucket{client, parsed.Host, strings.TrimPrefix(strings.Trim(parsed.Path, "/")+"/", "/")}, nil
}

func (b *bucket) list(ctx context.Context, after string) (names []string, _ error) {
	for object := range b.client.ListObjectsIter(ctx, b.name, minio.ListObjectsOptions{Prefix: b.prefix, StartAfter: b.prefix + after}) {
		if object.Err != nil {
			return nil, object.Err
		}
		names = append(names, strings.TrimPrefix(object.Key, b.prefix))
	}
	// A listing that is interrupted just ends.
	return names, ctx.Err()
}

func (b *bucket) read(ctx context.Context, name string) ([]byte, error) {
	object, err := b.client.GetObject(ctx, b.name, b.prefix+name, minio.GetObjectOptions{})
	if err != nil {
		return nil, err
	}
	defer object.Close()
	return io.ReadAll(object)
}

func (b *bucket) create(ctx context.Context, name string, data []byte) error {
	// A bucket with Object Lock demands the checksum.
	options := minio.PutObjectOptions{ContentType: "application/jsonl", SendContentMd5: true, DisableMultipart: true}
	options.SetMatchETagExcept("*")
	_, err := b.client.PutObject(ctx, b.name, b.prefix+name, bytes.NewReader(data), int64(len(data)), options)
	if code := minio.ToErrorResponse(err).Code; code == "PreconditionFailed" || code == "ConditionalRequestConflict" {
		return fs.ErrExist
	}
	return err
}
