package redact_test

import (
	"encoding/json"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolbind/toolbind/executor/internal/redact"
)

func redactor(tb testing.TB, paths ...string) *redact.Redactor {
	compiled, err := redact.Compile(paths...)
	require.NoError(tb, err)
	return redact.New(redact.Config{Paths: compiled, Mark: "[x]"})
}

func redacted(t *testing.T, text string, paths ...string) string {
	c := &redact.Copy{Text: []byte(text)}
	_, err := redactor(t, paths...).Redact(c)
	require.NoError(t, err)
	return string(c.Text)
}

// split reads a case, in which ‹this› is masked and «this» is taken out.
func split(marked string) (input, want string) {
	input = strings.NewReplacer("‹", "", "›", "", "«", "", "»", "").Replace(marked)
	for _, brackets := range [][3]string{{"‹", "›", "[x]"}, {"«", "»", ""}} {
		for strings.Contains(marked, brackets[0]) {
			before, rest, _ := strings.Cut(marked, brackets[0])
			_, after, _ := strings.Cut(rest, brackets[1])
			marked = before + brackets[2] + after
		}
	}
	return input, marked
}

var labels = []string{"token", "**.password", "private_key", "api_key", "authorization", "cookie", "credentials"}

var texts = []string{
	// JSON
	`{"id":9007199254740993«,"token":"s"»,"z":1.50,"a":1e999999}`,
	`{«"token":1,»«"Token":[2],»"a":"s"«,"TOKEN":null»}`,
	"{\n  «\"token\": {\"a\": 1},\n  »\"b\": [ 1 ]\n}",
	`{«"\u0074oken":"s",»"a":"Hi \ud83d","b":"` + "\xff" + `"}`,
	"\ufeff" + `{«"token":"s"»}`,
	`{"result":[{«"token":"s"»}]}`,
	`{"a":"{\"b\":\"{«\\\"token\\\":1,»\\\"c\\\":\\\"\\ud83d\\\"}\"}"}`,
	`{«"token":"hunter2",»"note":"use ‹hunter2›, or \u00e9‹\u0068unter2›","‹hunter2›":1}`,
	`{«"token":"s",»"note":"yes s is fine","nested":{"token":"other"}}`,
	`{«"token":true,»«"password":1,»"ok":true,"n":1,"text":"true 1"}`,
	`{«"token":123456789,»"n":1234567890«,"again":123456789»,"text":"is ‹123456789›"}`,
	`{«"token":"open",»"a":"reopened, then ‹open›","open":1}`,
	`{«"authorization":"Bearer abc123xyz",»"a":"sent ‹abc123xyz›"}`,
	`{«"credentials":{"user":"ada-1","keys":["k3y-one"]},»"a":"‹k3y-one›"}`,
	`{«"token":"a/b c&d",»"a":"x?q=‹a%2Fb+c%26d›&y=1 ‹a%2fb%20c&d›"}`,
	`{«"token":"my password: x and 12",»"a":"said ‹my password: x and 12›"}`,
	`{"log":"a\ntoken: ‹x›\nnext: 1","id":2}`,

	`{"env":[{"name":"PASSWORD"«,"value":"s"»},{"name":"B","value":"kept"}]}`,
	`{"env":[{"name":"DB_PASSWORD"«,"value":"s"»},{«"Value":"t",»"Key":"Password"},{"value":"kept","name":"B"}]}`,
	`[{"ParameterKey":"Password"«,"ParameterValue":"s"»},{"name":"password","default_value":"kept"}]`,
	`{"name":"password","display_name":"Login"«,"value":"s"»}`,
	`{«"user[password]":"s",»"user[name]":"ada"}`,
	`{«"token":125000.50,»"text":"is ‹125000.5›"}`,
	`{«"token":"abc/def",»"html":"‹abc&#x2F;def› ‹abc&#47;def› &#; &#xZ;"}`,
	`{"status":"succeeded","object":"card"«,"credentials":{"type":"card","status":"succeeded","year":2027}»,"at":"2027-01-02T10:00:00.2027Z","text":"‹succeeded› in ‹2027›"}`,
	`{«"token":"swordfish",»"status":"‹swordfish›"}`,

	// JSON within prose, or broken
	`Found [{"token":null,"id":1},{"token":"","id":2},{"token":"‹a\\›","id":3}]`,
	`Found 3 users: [{"id":1,"token":"‹s›"},{"id":2}]`,
	`HTTP 401: {"body":"{\"token\":\"‹a\\\"b›\",\"id\":2}"} then more`,
	`got {"log":"a\ntoken: ‹x›\nnext: 1","id":2}`,
	`got {"log":"token: ‹x›\nnext: 1","id":2}`,
	`5" disk {"token":"‹a\nb›","id":2}`,
	`{"id":1,"token":"‹cut of›`,
	"{\"token\":\"‹a›\"}\n{\"token\":\"‹b›\",\"id\":2}\n",
	"x {\"token\"\n:\n\"‹a›\", \"id\": 2}",
	`{'token': '‹s›', 'id': 2, 'password': ‹12›, 'x': None}`,
	`{Token:‹abc› Name:ada} map[id:1 token:‹def›]`,
	`{&quot;token&quot;:&quot;‹s›&quot;,&quot;id&quot;:2}`,

	// YAML
	"a: 1\nprivate_key: ‹-----BEGIN KEY-----\nMIIEvQIBADAN\nBgkqhkiG9w0B\n-----END KEY-----›\nb: 2",
	"private_key: ‹-----BEGIN KEY-----\nMIIEvQIBADAN\nBgkq==›\nb: 2",
	"db:\n  password: ‹|\n    one\n\n    two›\n  host: h\n",
	"db:\r\n  password: ‹>-\r\n    one\r\n    two›\r\n  host: h\r\n",
	"credentials:\n  ‹user: ada\n  keys:\n    - k3y-one›\nnote: has ‹k3y-one›",
	"token:\n‹- a\n- b›\nnext: 1",
	"- token: ‹a b c›\n  id: 1\n- id: 2\n  token: ‹plain\n    goes on›\n- id: 3",
	"password: '‹it''s›' # note\npassword: ‹abc› # note",
	"password: \"‹one\n  two›\"\nnext: 1",
	"password:\nnext: 1",
	"password: \x00",
	"\"password\":\n  ‹a: 1›\nnext: 1",
	"a: {password: ‹x›, id: 2}",
	"password: ‹{bcrypt}$2a$10›\nnext: 1",
	"password: ‹[oops›\nnext: 1",
	"password: ‹swordfish›\nLog in with ‹swordfish›.",

	"private_key: ‹-----BEGIN KEY-----\n  AAAA›\nb: 1\ncert: -----BEGIN C-----\nCC\n-----END C-----",
	"private_key: ‹-----BEGIN A-----\nAA\n-----END A-----\n-----BEGIN B-----\nBB\n-----END B-----›\nb: 1",
	"     9\tpassword: ‹|\n    10\t  one›\n    11\thost: h",
	"+  password: ‹|\n+    one›\n+  host: h\n   port: 1",
	"env:\n- name: DB_PASSWORD\n  value: ‹s›\n- name: B\n  value: kept",
	"credentials:\n  ‹user: ada\n# a comment\n  key: abc›\n# another\nnext: 1",
	"a.yaml:9:  password: ‹|\na.yaml-10-    one›\na.yaml-11-  host: h",
	"9:  credentials:\n‹10:    user: ada›\n11:  host: h",
	"# password: ‹|\n#   one›\n# host: h",
	"1. password: ‹a›\n2. host: h",
	"args:\n- --password\n- ‹abc›\n- --token\n- --port",
	"- textbox \"Password\" [active] [ref=e5]: ‹abc›\n- button \"Go\"",

	// settings, headers and commands
	"ENV PASSWORD ‹abc123xyz›\nRUN make\nmachine h login ada password ‹p@ss1234›",
	"CREATE USER app WITH PASSWORD '‹abc123›' LOGIN;",
	"~ password = ‹\"old\" -> \"new\"›\nhost = \"h\"",
	"A=1\nPASSWORD=‹a b&c=d›\nTOKEN=\nB=2",
	"export API_KEY=\"‹a b›\"; run",
	"PRIVATE_KEY=\"‹-----BEGIN KEY-----\nabc\n-----END KEY-----›\"\nB=2",
	"[db]\npassword = ‹a b›\n[next]\nhost = h",
	"password = \"\"\"‹\none\n›\"\"\"\nhost = 1",
	"password=‹one\\\ntwo›\nhost=h",
	"DB_PASSWORD=‹s›\nPASSWORD_FILE=/a",
	"[credentials]\n‹user = ada\n\nkey = abcd›\n\n[b]\nx = ‹abcd›",
	"\x1b[1mtoken\x1b[0m: ‹s›\n\x1b[1mname\x1b[0m: ada\ntoken\u00a0：‹t›",
	"level=info token=‹abc› user=ada",
	"token=‹abc› user=ada",
	"Server=s;Password=‹p w›;User Id=ada",
	"Authorization: ‹Bearer abc123xyz›\r\nCookie: ‹a=1; b=2›\r\nX-Api-Key: ‹k›\r\nHost: h\r\n\r\nsent ‹abc123xyz›",
	`curl -H "Authorization: ‹Bearer abc›" -H 'Cookie: ‹a=1; b=2›' --token ‹t› --password=‹p› https://example.com`,

	// code
	"password = ‹{}›\nprint(1)\n",
	"password = ‹{\n  'a': '}',\n}›\nprint(1)\n",
	"var password string = \"‹x›\" // why\nf(password)",
	"password := ‹read()›\nread()\nif password == \"‹abc›\" {\n}\nif password == other {\n}",
	"connect(password=‹password›, host=h)\nprint(password)",
	"config[\"password\"] = '‹x›';\nnext();",
	"print(\"Password: \")\nname = \"ada\"",
	"if not token:\n    return\nrest()",
	"interface A {\n  token: ‹string›;\n  name: string;\n}",
	"type A struct {\n\tToken   string\n\tName    string\n}",
	"c := Config{\n\tPassword: \"‹x›\",\n\tHost: h,\n}",
	"password = ‹<<EOT\none\nEOT›\nhost = 1",
	"'password' => '‹x›', 'id' => 2",
	"<a><Password type=\"t\">‹x›</Password><b token=\"‹y›\" id=\"2\"/></a> usage: login <token> now",
	"Token::new()",
	"permissions:\n  id-token: ‹write›\n  contents: write",
	"for word in words:\n    self.token = ‹word›\n    print(word)",
	"[db]\n  token = ‹abc123›\npassword = ‹swordfish›\n; was ‹swordfish› and ‹abc123›",
	"token: ‹{\n  type: 'object',\n  default: 'abcd',\n}›\nuser: {\n  type: 'object',\n  default: '‹abcd›',\n}",
	`{«"token":{"type":"string"},»"name":{"type":"string","description":"Any string."}}`,
	"password = ‹os.environ[\"PW\"]›\ntoken = ‹args.token›\nprint(os.environ[\"PW\"], args.token)",
	`<input name="token" value="‹s›"><input name="a" value="b">`,
	`define('PASSWORD', '‹abc123›'); f(a, "token", "kept123"); g("token", "name"); run("x","--token","‹def456›")`,
	"password = ‹models.CharField(max_length=128)›\nname = models.CharField(max_length=128)",
	"<name>password</name><value>‹a›</value><key>Token</key>\n<string>‹b›</string><th>token</th><th>name</th>",
	"<li><b>Password:</b> <code>‹abc›</code></li><li>Your token: ‹d e›<br>Name: ada</li><p>Token:</p><p>End</p>",
	"password: ‹a</b›\nnext: 1",

	// prose
	"Created token ‹ghp_a1b2c3d4›. The password sha256 and the token 2027-01-02T10:00 of token /run/a1b2c3d4 stay.",
	"One.\n`token`: ‹x›\nTwo.",
	"- **API key:** ‹abc›\n- **Name:** ada",
	"Your token: ‹abc123xyz› expires in an hour",
	"failed (token: ‹abc›), try again",
	"token: ‹abc›, user: ada",
	"Bad token: ‹abc›, quota exceeded\nBad token: ‹a b c d›. Log in again.",
	"The token is ‹hunter2›. The token is valid. The password is \"‹a b›\".",
	"Here is your token:\n\n‹abc123›\n\nKeep it.",
	"next_page_token: p2\ntokens: 5\nmytoken=1",

	// links
	"https://example.com/a?token=‹s›",
	"see [it](https://example.com/?a=1&api-key=‹s%26t›&b=2#f) or (https://example.com/?token=‹u›) now",
	"https://example.com/?next=https%3A%2F%2Fb%3Ftoken%3D‹s›%26a%3D1&b=2",
	"https://example.com/?%74oken=‹s›&user%5Btoken%5D=‹t›&b=2",
	"https://example.com/?a=1&amp;token=‹s›&amp;b=2",
	"postgres://ada:‹pw›@db/main",

	// tables
	"| id | token | name |\n|---|---|---|\n| 1 | ‹abc› | ada |\n| 2 |  | bob |\n\nafter",
	"| token | name |\n|---|---|\n| ‹abc› | ada |",
	"| Field | Value |\n|---|---|\n| token | ‹abc› |\n| name | ada |",
	"id,password,name\n1,‹abc›,ada\n2,\"‹a,\"\"b›\",bob\nDone, with thanks",
	"┌────┬───────┐\n│ id │ token │\n├────┼───────┤\n│ 1  │ ‹abc›   │\n└────┴───────┘",
	"password,name\n‹abc›,ada",
	"id\tAPI Key\n1\t‹abc›\n",
	"NAME   TOKEN    AGE\nada    ‹abc›      1d\nbob             2d\n",
	" id | password \n----+----------\n  1 | ‹abc›\n(1 row)",
	"Key      Value\n---      -----\ntoken    ‹hvs.abc›\nttl      1h",
	"name, password, host = f()\nx, y, z = g()",
}

func TestOnlyTheValueGoes(t *testing.T) {
	for _, marked := range texts {
		input, want := split(marked)
		assert.Equal(t, want, redacted(t, input, labels...))
		assert.Equal(t, want, redacted(t, want, labels...), "a second time")

		var inString struct{ Text string }
		quoted, err := json.Marshal(struct{ Text string }{input})
		require.NoError(t, err)
		require.NoError(t, json.Unmarshal([]byte(redacted(t, string(quoted), labels...)), &inString))
		assert.Equal(t, strings.ToValidUTF8(want, "\ufffd"), inString.Text, "inside a string")
	}
}

func TestALabelIsFoundWhereverItLiesInALongText(t *testing.T) {
	for length := 2030; length < 2060; length++ {
		before := strings.Repeat("x", length)
		assert.Equal(t, before+" API-key: [x]", redacted(t, before+" API-key: abc", "api_key"))
		assert.Equal(t, before+" КЛЮЧ: [x]", redacted(t, before+" КЛЮЧ: abc", "ключ"))
	}
}

func TestARedactorForValuesServesManyResults(t *testing.T) {
	r := redact.ForValues([]string{"hunter2"}, redact.KeepKeys, "[x]")
	for _, marked := range []string{`{"a":"‹hunter2›","token":"other"}`, "nothing", "is ‹hunter%32›"} {
		input, want := split(marked)
		c := &redact.Copy{Text: []byte(input)}
		_, err := r.Redact(c)
		require.NoError(t, err)
		assert.Equal(t, want, string(c.Text))
	}
}

func TestJSONWithinProseStaysJSON(t *testing.T) {
	assert.Equal(t, `got {"token":"[x]","a":"{\"token\":\"[x]\",\"b\":1}"}`,
		redacted(t, `got {"token":{"x":["}"]},"a":"{\"token\":12,\"b\":1}"}`, "token"))
}

func TestAValueInAListLeavesItsPosition(t *testing.T) {
	for _, marked := range []string{
		`{"columns":["id","password"],"rows":[[1,‹"a"›],[2,‹{"b":1}›],[3],4],"ids":[1,2]}`,
		`{"fields":[{"type":"text","name":"password"},{"name":"id"}],"rows":[[‹"a"›,1]]}`,
		`{"data":[[1,‹"a"›],[2,‹"b"›]],"count":2,"more":[[3,‹"c"›]],"fields":["id","password"]}`,
		`{"env":[["password",‹"a"›]],"table":[["id","password"],["1",‹"b"›]],"names":["password","x"]}`,
		`{"values":[["id","Password","name"],["1",‹"a"›,"ada"],[]]}`,
		`[["id","password"],["1",‹"a"›]]`,
		`{"headers":[["Password",‹"Basic a1"›],["Host","h"],["password",‹"b"›]]}`,
		`{"command":["run","--password",‹"a"›,"--password","--port","1"]}`,
		`{"required":["password","name"],"grid":[[[1]],[[2]]],"rows":[["a","b"]]}`,
	} {
		input, want := split(marked)
		assert.Equal(t, strings.ReplaceAll(want, "[x]", "null"), redacted(t, input, "**.password"))
	}
}

func TestPaths(t *testing.T) {
	for path, marked := range map[string]string{
		"user.key":         `{"user":{«"Key":1,»"name":"a"},"repo":{"key":1},"key":2«,"user.key":3»}`,
		"list.key":         `{"list":[{«"key":2»},[{«"key":3»}],{"deep":{"key":4}}]}`,
		"list[*].key":      `{"list":[{«"key":2»}]}`,
		"*.key":            `{"key":0,"a":{«"key":1»},"b":{"c":{"key":2}}}`,
		"**.key":           `{«"key":0,»"b":{"c":[{«"key":2»}]}}`,
		"a.**.key":         `{"key":0,"a":{«"key":1,»"b":{«"key":2»}}}`,
		"a.*":              `{"a":{«"b":1,»«"c":2»},"d":3}`,
		`a\.b`:             `{"a":{"b":1}«,"a.b":4»}`,
		"accessToken":      `{«"access_token":1,»«"ACCESS-TOKEN":2,»"access":3}`,
		"ключ":             `{«"КЛЮЧ":1»}`,
		"result.token":     `{«"token":1,»"result":{«"token":2»}}`,
		"body.data.token":  `{"body":"{\"data\":{«\"token\":1»}}"}`,
		"owner.name":       `{"owner":{«"name":"Ada L"»},"name":"site","yaml":"owner:\n  name: ‹Ada L›\nname: ‹site›"}`,
		"card":             `{«"card":{"cvv":123},»"text":"cvv: ‹123›, count: 123"}`,
		"session . secret": `{"session":{«"secret":1»}}`,
	} {
		input, want := split(marked)
		assert.Equal(t, want, redacted(t, input, path), path)
	}
	for _, path := range []string{"", " ", ".", "a.", ".a", "a..b", `a\`, "*_token", "a[0].b", "$.token", "/user/token", "token,password"} {
		_, err := redact.Compile(path)
		assert.ErrorContains(t, err, fmt.Sprintf("%q", path))
	}
}

func TestDepthChangesNothing(t *testing.T) {
	for _, depth := range []int{300, 9000, 50_000} {
		text := strings.Repeat(`{"a":`, depth) + `{"token":"hunter2","id":7}` + strings.Repeat("}", depth)
		got := redacted(t, text, "**.token")
		assert.NotContains(t, got, "hunter2")
		assert.Contains(t, got, `"id":7}}}`)
	}
}

func TestWhatCannotBeSearchedIsRefused(t *testing.T) {
	run := strings.Repeat("a", 1<<19)
	for name, text := range map[string]string{
		"escaped again and again": "x?q=%" + strings.Repeat("25", 100) + "41",
		"a long header, often":    `{"columns":["a","` + run + `"],` + strings.Repeat(`"rows":[[1]],`, 1<<15) + `"z":1}`,
		"nearly the value":        `{"token":"` + run + `b","text":"` + run + run + `"}`,
	} {
		_, err := redactor(t, "token").Redact(&redact.Copy{Text: []byte(text)})
		assert.ErrorIs(t, err, redact.ErrTooComplex, name)
	}
}

// workloads gives results of about a size.
func workloads(size int) map[string]string {
	repeat := func(format string) string {
		var b strings.Builder
		for i := 0; b.Len() < size; i++ {
			fmt.Fprintf(&b, format, i+1_000_000)
		}
		return b.String()
	}
	records := "[" + repeat(`{"id":%[1]d,"token":"tok_%[1]d","note":"uses tok_%[1]d"},`) + "0]"
	quoted, _ := json.Marshal(records)
	return map[string]string{
		"nothing to redact":   "[" + repeat(`{"id":%d,"name":"Ada Lovelace","url":"https://example.com/a"},`) + "0]",
		"plain text":          repeat("Line %d: nothing is labelled here, at all.\n"),
		"records":             records,
		"JSON in a string":    `{"result":` + string(quoted) + "}",
		"JSON in prose":       "Found: " + records,
		"small members":       "[" + repeat(`{"token":1,"a":%d},`) + "0]",
		"removed numbers":     `{"token":[` + repeat("%d,") + "0]}",
		"removed short keys":  `{"token":{` + repeat(`"%x":1,`) + `"a":0}}`,
		"one removed string":  `{"token":"` + repeat("%d") + `"}`,
		"one kept string":     `{"token":"hunter2","a":"` + repeat(`%d hunter2\n`) + `"}`,
		"text":                repeat("id: %[1]d\ntoken: tok_%[1]d\n"),
		"repeats":             "token: abc1\n" + strings.Repeat("abc1", size/4),
		"strings nearly JSON": "[" + strings.Repeat(`"{\"a\":}",`, size/11) + "0]",
		"rows":                `[["id","token"],` + repeat(`[%[1]d,"tok_%[1]d"],`) + "[]]",
		"pairs":               "[" + repeat(`["token","tok_%d"],`) + "[]]",
		"bare values":         repeat("made token tok_%d and "),
		"open brackets":       repeat("token=(%d and so on\n"),
	}
}

func TestMemoryIsInProportion(t *testing.T) {
	for name, text := range workloads(1 << 20) {
		r, c := redactor(t, "token"), &redact.Copy{Text: []byte(text)}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := r.Redact(c)
		runtime.ReadMemStats(&after)
		require.NoError(t, err, name)
		assert.NotContains(t, string(c.Text), "tok_1", name)
		most := 20 * len(text)
		if name == "nothing to redact" || name == "plain text" {
			most = 4096
		}
		assert.Less(t, int(after.TotalAlloc-before.TotalAlloc), most, name)
	}
}

func BenchmarkRedact(b *testing.B) {
	for _, size := range []int{1 << 20, 64 << 20} {
		b.Run(fmt.Sprint(size>>20, "MiB"), func(b *testing.B) {
			for name, text := range workloads(size) {
				b.Run(name, func(b *testing.B) {
					data := []byte(text)
					b.SetBytes(int64(len(data)))
					b.ReportAllocs()
					for b.Loop() {
						_, err := redactor(b, "token").Redact(&redact.Copy{Text: data})
						require.NoError(b, err)
					}
				})
			}
		})
	}
}

// FuzzRedact puts a secret beside any text. The secret goes, JSON stays JSON, and the input is not written to.
func FuzzRedact(f *testing.F) {
	for _, marked := range texts {
		input, _ := split(marked)
		f.Add(input)
	}
	f.Fuzz(func(t *testing.T, text string) {
		const secret = "zq9~secret~7"
		quoted, _ := json.Marshal(text + secret)
		inputs := []string{text, text + secret + text, `{"token":"` + secret + `","a":` + string(quoted) + "}"}
		compiled, err := redact.Compile(labels...)
		require.NoError(t, err)
		for _, style := range []redact.Style{redact.Remove, redact.KeepTypes, redact.KeepKeys} {
			var copies []*redact.Copy
			var given [][]byte
			for _, input := range inputs {
				given = append(given, []byte(input))
				copies = append(copies, &redact.Copy{Text: given[len(given)-1]})
			}
			if _, err := redact.New(redact.Config{Paths: compiled, Mark: "[x]", Style: style}).Redact(copies...); err != nil {
				return
			}
			for i, c := range copies {
				require.Equal(t, inputs[i], string(given[i]))
				require.NotContains(t, string(c.Text), secret)
				require.True(t, !c.IsJSON || !json.Valid(given[i]) || json.Valid(c.Text), "%s", c.Text)
			}
		}
	})
}
