package lua

import (
	"crypto/sha1" //nolint:gosec // Redis names scripts by it
	"encoding/hex"
	"math"
	"strconv"
	"strings"

	scores "github.com/kermes/kermes/internal/number"
)

const (
	redisVersion       = "8.8.0"
	redisVersionNumber = 0x080800
	logWarning         = 3
	replicateAll       = 3
)

// redisCommon is what the redis table has even while a library loads.
func redisCommon() *table {
	return newLibrary(
		member{"REDIS_VERSION", text(redisVersion)}, member{"REDIS_VERSION_NUM", number(redisVersionNumber)},
		member{"LOG_DEBUG", number(0)}, member{"LOG_VERBOSE", number(1)},
		member{"LOG_NOTICE", number(2)}, member{"LOG_WARNING", number(logWarning)},
		def("log", redisLog),
	)
}

func redisForLoading() *table {
	return extended(redisCommon(), def("register_function", registerFunction))
}

func redisForFunctions() *table {
	return extended(redisCommon(),
		member{"REPL_NONE", number(0)}, member{"REPL_AOF", number(1)}, member{"REPL_SLAVE", number(2)},
		member{"REPL_REPLICA", number(2)}, member{"REPL_ALL", number(replicateAll)},
		def("call", redisCall),
		def("pcall", func(m *machine) int { reply, _ := m.command(); return m.result(reply) }),
		def("status_reply", replyFrom(func(status string) *table { return record("ok", text(status)) })),
		def("error_reply", replyFrom(func(message string) *table { return errorTable(strings.TrimPrefix(message, "-")) })),
		def("sha1hex", sha1Hex),
		def("setresp", setResp),
		def("set_repl", setRepl),
		def("acl_check_cmd", checkCommand),
	)
}

func redisForScripts() *table {
	return extended(redisForFunctions(),
		def("replicate_commands", func(m *machine) int { return m.result(boolean(true)) }),
		def("breakpoint", func(m *machine) int { return m.result(boolean(false)) }),
		def("debug", func(*machine) int { return 0 }),
	)
}

// errorTable returns the table for an error, which gets a code if it is one word.
func errorTable(message string) *table {
	code, rest, hasCode := strings.Cut(beforeZero(message), " ")
	if !hasCode {
		code, rest = "ERR", code
	}
	return record("err", text(code+" "+strings.Trim(rest, "\r\n")))
}

// refuse raises an error as the redis table's functions do: as a table, with no place.
func (m *machine) refuse(message string) { m.raise(errorTable("ERR " + message)) }

func replyFrom(build func(string) *table) builtin {
	return func(m *machine) int {
		s, ok := m.arg(1).(text)
		if m.spend(len(s)); !ok || m.args() != 1 {
			return m.result(errorTable("ERR wrong number or type of arguments"))
		}
		return m.result(build(string(s)))
	}
}

func redisCall(m *machine) int {
	reply, failed := m.command()
	if failed {
		m.raise(reply)
	}
	return m.result(reply)
}

// commandSteps is about what a quick command costs.
const commandSteps = 32

// command runs the command that the arguments spell.
func (m *machine) command() (reply value, failed bool) {
	if complaint := m.gatherWords(); complaint != "" {
		return errorTable("ERR " + complaint), true
	}
	m.replies.Buf = m.replies.Buf[:0]
	m.host.Call(m.words, &m.replies)
	clear(m.words)
	if m.commands++; m.commands%weighEveryCommands == 0 {
		m.weigh()
	}
	m.work(commandSteps)
	r := replyReader{m, m.replies.Buf}
	return r.value(), m.replies.Buf[0] == '-'
}

func (m *machine) gatherWords() (complaint string) {
	if m.words = m.words[:0]; m.args() == 0 {
		return "Please specify at least one argument for this redis lib call"
	}
	for i := 1; i <= m.args(); i++ {
		switch v := m.arg(i).(type) {
		case text:
			m.spend(len(v))
			m.words = append(m.words, string(v))
		case number:
			m.words = append(m.words, formatArgument(float64(v)))
		default:
			return "Lua redis lib command arguments must be strings or integers"
		}
	}
	return ""
}

// formatArgument keeps all of a number's digits, where tostring keeps 14.
func formatArgument(f float64) string {
	switch {
	case !isFinite(f):
		return formatNotFinite(f)
	case f == math.Trunc(f) && math.Abs(f) <= 1<<62:
		return strconv.FormatInt(int64(f), 10)
	}
	var scratch [32]byte
	return string(scores.AppendFloat(scratch[:0], f))
}

// Digest returns the name of a script: its SHA-1, in hexadecimal.
func Digest(source string) string {
	sum := sha1.Sum([]byte(source)) //nolint:gosec // see the import
	return hex.EncodeToString(sum[:])
}

func sha1Hex(m *machine) int {
	if m.args() != 1 {
		m.refuse("wrong number of arguments")
	}
	s, _ := toText(m.arg(1))
	m.spend(len(s))
	return m.result(text(Digest(s)))
}

// looseInt reads an argument as a number, or else as 0.
func (m *machine) looseInt(i int) int64 {
	f, _ := toNumber(m.arg(i))
	return toInteger(f)
}

func setResp(m *machine) int {
	if m.args() != 1 {
		m.refuse("redis.setresp() requires one argument.")
	}
	version := m.looseInt(1)
	if version != 2 && version != 3 {
		m.refuse("RESP version must be 2 or 3.")
	}
	m.replies.RESP3 = version == 3
	return 0
}

// setRepl only checks its argument. Every change is logged, so that a restart gives the
// same data.
func setRepl(m *machine) int {
	if m.args() != 1 {
		m.refuse("redis.set_repl() requires one argument.")
	}
	if m.looseInt(1)&^replicateAll != 0 {
		m.refuse("Invalid replication flags. Use REPL_AOF, REPL_REPLICA, REPL_ALL or REPL_NONE.")
	}
	return 0
}

// redisLog only checks its arguments, since a server has no log of messages.
func redisLog(m *machine) int {
	switch _, isNumber := toNumber(m.arg(1)); {
	case m.args() < 2:
		m.refuse("redis.log() requires two arguments or more.")
	case !isNumber:
		m.refuse("First argument must be a number (log level).")
	case m.looseInt(1) < 0 || m.looseInt(1) > logWarning:
		m.refuse("Invalid log level.")
	}
	return 0
}

func checkCommand(m *machine) int {
	if complaint := m.gatherWords(); complaint != "" {
		m.refuse(complaint)
	}
	if err := m.host.Check(m.words); err != nil {
		m.raise(errorTable(err.Error()))
	}
	return m.result(boolean(true))
}
