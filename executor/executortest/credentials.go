package executortest

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/toolbind/toolbind/executor"
)

// secretEndings are narrower than for a variable's name, since data has its issue keys and token counts.
var secretEndings = strings.Fields(`password passwords passwd pwd passphrase passwordhash dbpass userpass adminpass rootpass smtppass
	secret secrets secretkey secretkeybase secretstring secretvalue apikey apikeys accesskey accountkey sessionkey
	privatekey privatekeypem privatekeydata clientkeydata signingkey encryptionkey masterkey licensekey
	token tokenvalue accesstokens apitokens jwt bearer authorization cookie cookies credential credentials
	dsn connectionstring amzsignature googsignature`)

// pageEndings are tokens that only say where to go on.
var pageEndings = strings.Fields(`pagetoken pagingtoken paginationtoken nexttoken prevtoken previoustoken
	continuationtoken cursortoken skiptoken synctoken deltatoken`)

// namesCredential reports whether a folded key is named as credentials are, also with a number as in password2 or token_v2.
func namesCredential(key []byte) bool {
	if stem := bytes.TrimRight(key, "0123456789"); len(stem) < len(key) {
		key = bytes.TrimSuffix(stem, []byte("v"))
	}
	endsIn := func(ending string) bool {
		start := len(key) - len(ending)
		return start >= 0 && key[start] == ending[0] && string(key[start:]) == ending
	}
	return slices.ContainsFunc(secretEndings, endsIn) && !slices.ContainsFunc(pageEndings, endsIn)
}

// credentialForm is a credential that tells what it is, whatever its key.
type credentialForm struct {
	starts  []string
	rest    string // a regular expression
	isLabel bool   // the start is no part of the value
}

var credentialForms = []credentialForm{
	{starts: strings.Fields("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- npm_"), rest: `[\w-]{20,}`}, // GitHub, GitLab, npm
	{starts: strings.Fields("sk_live_ sk_test_ rk_live_ rk_test_ whsec_"), rest: `\w{16,}`},          // Stripe
	{starts: []string{"sk-"}, rest: `(?:ant-|proj-)[\w-]{20,}|[A-Za-z0-9]{32,}`},                     // Anthropic, OpenAI
	{starts: []string{"xox"}, rest: `[abeprs]-[\w-]{16,}`},                                           // Slack
	{starts: []string{"AIza"}, rest: `[\w-]{35}`},                                                    // Google
	{starts: []string{"ya29."}, rest: `[\w-]{20,}`},                                                  // Google
	{starts: []string{"eyJ"}, rest: `[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{16,}`},                           // a signed JWT
	{starts: []string{"Bearer "}, rest: `[\w.~+/-]{16,}\w`, isLabel: true},
	{starts: []string{"sig="}, rest: `[\w%]{20,}`, isLabel: true}, // a signed link
}

// pattern has one group, for the value.
func (f credentialForm) pattern() string {
	var starts []string
	for _, start := range f.starts {
		starts = append(starts, regexp.QuoteMeta(start))
	}
	start := "(?:" + strings.Join(starts, "|") + ")"
	if f.isLabel {
		return start + "(" + f.rest + ")"
	}
	return "(" + start + "(?:" + f.rest + "))"
}

// formFinder finds all the forms. Its pattern is slow, so it is only run where one of them starts.
type formFinder struct {
	pattern *regexp.Regexp
	starts  [256][]string // by their first byte
}

var forms = sync.OnceValue(func() *formFinder {
	f := new(formFinder)
	var patterns []string
	for _, form := range credentialForms {
		patterns = append(patterns, form.pattern())
		for _, start := range form.starts {
			f.starts[start[0]] = append(f.starts[start[0]], start)
		}
	}
	f.pattern = regexp.MustCompile(`(?:\b|\\[nrt])(?:` + strings.Join(patterns, "|") + `)`)
	return f
})

func (f *formFinder) valuesIn(text string) (values []string) {
	for i := 0; i < len(text); i++ {
		if !slices.ContainsFunc(f.starts[text[i]], func(start string) bool { return strings.HasPrefix(text[i:], start) }) {
			continue
		}
		from := max(i-len(`\n`), 0)                              // the pattern looks at what stands before
		for i < len(text) && text[i] != '"' && text[i] != '\n' { // no form has these
			i++
		}
		for _, match := range f.pattern.FindAllStringSubmatch(text[from:i], -1) {
			values = append(values, strings.Join(match[1:], "")) // only one group has matched
		}
	}
	return values
}

var (
	privateKey = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`-----BEGIN [A-Z ]*PRIVATE KEY-----([\w+/=\\\s]+)`)
	})
	unescapeKey = strings.NewReplacer(`\n`, " ", `\r`, " ", `\/`, "/", `\`, "")
)

// credentialsIn gives the values in a text that have the form of a credential. Of a private key it gives each line.
func credentialsIn(text string) []string {
	values := forms().valuesIn(text)
	for _, match := range privateKey().FindAllStringSubmatch(text, -1) {
		for line := range strings.FieldsSeq(unescapeKey.Replace(match[1])) {
			const shortestLine = 16 // a key that was cut off may be followed by words
			if len(line) >= shortestLine {
				values = append(values, line)
			}
		}
	}
	return values
}

func credentialsInResult(r *executor.Result) []string {
	if r == nil {
		return nil
	}
	data := string(r.JSON())
	values := credentialsIn(data)
	for _, part := range r.Parts() {
		if part.Text != data || part.URI != "" {
			values = append(values, credentialsIn(part.Text+"\n"+part.URI)...)
		}
		if part.Kind == executor.ResourcePart {
			values = append(values, credentialsIn(string(part.Data))...)
		}
	}
	return values
}
