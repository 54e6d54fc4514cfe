package registry

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/xml"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/discovery"
)

// bucketPage is an answer to ListObjectsV2.
type bucketPage struct {
	XMLName               xml.Name `xml:"ListBucketResult"`
	Contents              []struct{ Key, ETag string }
	IsTruncated           bool
	NextContinuationToken string
}

func (c *connection) bucket() (name, folder string) {
	name, folder, _ = strings.Cut(strings.Trim(c.spec.Discovery.Path, "/"), "/")
	return name, strings.TrimPrefix(folder+"/", "/")
}

func (s *scan) listBucket(ctx context.Context) (listed []discovery.Package, _ error) {
	bucket, folder := s.bucket()
	address, query := s.addressOf(bucket), url.Values{"list-type": {"2"}, "prefix": {folder}}
	for total := 0; total <= discovery.MaxListed; {
		address.RawQuery = query.Encode()
		data, err := s.download(ctx, address.String(), "the bucket's listing", discovery.MaxIndexBytes)
		if err != nil {
			return nil, err
		}
		var page bucketPage
		if xml.Unmarshal(data, &page) != nil || page.IsTruncated && page.NextContinuationToken == "" {
			return nil, fmt.Errorf("%s does not answer with the listing of a bucket", s.spec.Hostname)
		}
		listed = append(listed, s.chartsOn(page)...)
		if !page.IsTruncated {
			return listed, nil
		}
		total += max(len(page.Contents), 1)
		query.Set("continuation-token", page.NextContinuationToken)
	}
	return nil, errTooManyListed
}

func (s *scan) chartsOn(page bucketPage) (charts []discovery.Package) {
	for _, file := range page.Contents {
		p, named := discovery.Filed(file.Key)
		if p.Stamp = file.ETag; named && s.filter.Name(p.Name) && s.filter.Version(p.Version) {
			charts = append(charts, p)
		} else if !named && strings.HasSuffix(file.Key, ".tgz") {
			s.leaveOut(file.Key, "", errors.New("the file is not named <chart>-<version>.tgz"))
		}
	}
	return charts
}

func (s *scan) readObject(ctx context.Context, p *discovery.Package) (*discovery.Contents, error) {
	bucket, _ := s.bucket()
	chart, err := s.describeArchive(ctx, deliveryv1.Archive{URL: s.addressOf(bucket + "/" + p.Location).String()})
	if err == nil && !discovery.SameVersion(chart.Helm.Version, p.Version) {
		err = fmt.Errorf("the file holds version %s", chart.Helm.Version)
	}
	return discovery.OneChart(chart), err
}

// signForS3 signs a request without a body by Signature Version 4. The user name is the access key.
func (c *connection) signForS3(request *http.Request, now time.Time) {
	const algorithm, signedHeaders = "AWS4-HMAC-SHA256", "host;x-amz-content-sha256;x-amz-date"
	// The request is rewritten to the one spelling that both sides sign.
	address := request.URL
	address.RawPath = strings.NewReplacer("+", "%20", "%2F", "/").Replace(url.QueryEscape(address.Path))
	address.RawQuery = strings.ReplaceAll(address.Query().Encode(), "+", "%20")
	moment, noBody := now.UTC().Format("20060102T150405Z"), fmt.Sprintf("%x", sha256.Sum256(nil))
	canonical := strings.Join([]string{
		request.Method, address.RawPath, address.RawQuery,
		"host:" + address.Host, "x-amz-content-sha256:" + noBody, "x-amz-date:" + moment, "", signedHeaders, noBody,
	}, "\n")
	scope := moment[:8] + "/" + cmp.Or(c.spec.Discovery.Region, "us-east-1") + "/s3/aws4_request"
	signature := []byte("AWS4" + c.credential.Password)
	for _, part := range append(strings.Split(scope, "/"), fmt.Sprintf("%s\n%s\n%s\n%x", algorithm, moment, scope, sha256.Sum256([]byte(canonical)))) {
		mac := hmac.New(sha256.New, signature)
		mac.Write([]byte(part))
		signature = mac.Sum(nil)
	}
	request.Header.Set("X-Amz-Date", moment)
	request.Header.Set("X-Amz-Content-Sha256", noBody)
	request.Header.Set("Authorization", fmt.Sprintf("%s Credential=%s/%s,SignedHeaders=%s,Signature=%x", algorithm, c.credential.Username, scope, signedHeaders, signature))
}
