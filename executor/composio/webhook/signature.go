package webhook

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"
)

const (
	idHeader        = "Webhook-Id"
	timeHeader      = "Webhook-Timestamp"
	signatureHeader = "Webhook-Signature"
)

// Sign gives the headers with which Composio would deliver body, for tests of a program's handlers.
func Sign(secret, id string, sent time.Time, body []byte) http.Header {
	seconds := strconv.FormatInt(sent.Unix(), 10)
	return http.Header{idHeader: {id}, timeHeader: {seconds}, signatureHeader: {signature(secret, id, seconds, body)}}
}

// signature uses the secret's own bytes as the key. Unlike the Standard Webhooks
// libraries, Composio neither strips its prefix nor decodes it.
func signature(secret, id, seconds string, body []byte) string {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(id + "." + seconds + "."))
	mac.Write(body)
	return "v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))
}

// verify gives a genuine delivery's signature, and the time at which it was signed.
func verify(secret string, h http.Header, body []byte) (string, time.Time, error) {
	seconds, err := strconv.ParseInt(h.Get(timeHeader), 10, 64)
	if err != nil || h.Get(idHeader) == "" {
		return "", time.Time{}, errors.New("the webhook-id or webhook-timestamp header is missing or malformed")
	}
	want := []byte(signature(secret, h.Get(idHeader), h.Get(timeHeader), body))
	for given := range strings.FieldsSeq(h.Get(signatureHeader)) { // several while a secret is rotated
		if hmac.Equal([]byte(given), want) {
			return given, time.Unix(seconds, 0), nil
		}
	}
	return "", time.Time{}, errors.New("the signature does not match")
}
