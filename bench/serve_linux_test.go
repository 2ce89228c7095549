package bench

import (
	"bufio"
	"encoding/base64"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	"unicode"

	"github.com/kindred-mt/kindred/internal/corpusfile"
)

var (
	serveBinary = flag.String("serve.binary", "../kindred", "the command that BenchmarkServe runs")
	serveModel  = flag.String("serve.model", "", "a model of one pair")
	serveText   = flag.String("serve.text", "", "sentences in its source language, one a line")
	serveTime   = flag.Duration("serve.time", time.Minute, "how long the clients ask")
)

// BenchmarkServe has 64 clients ask for one sentence at a time, and then gives `kindred translate`
// the same sentences in a file. The clients run on the server's cores, and count against it.
func BenchmarkServe(b *testing.B) {
	for b.Loop() {
		s := startServer(b)
		var resident []float64
		sampled := make(chan struct{})
		go func() {
			defer close(sampled)
			for range 3 {
				time.Sleep(*serveTime / 3)
				resident = append(resident, s.residentMiB())
			}
		}()
		answers, refused, took := s.load(b, 64, *serveTime)
		<-sampled
		batches := s.metric(b, "kindred_batches_total")
		s.stop(b)

		var input strings.Builder
		for i := range len(answers) {
			input.WriteString(s.lines[i%len(s.lines)] + "\n")
		}
		command := exec.Command(*serveBinary, "translate", "--model", *serveModel)
		command.Stdin = strings.NewReader(input.String())
		start := time.Now()
		output, err := command.Output()
		alone := time.Since(start)
		if err != nil || refused > 0 {
			b.Fatalf("%d requests were refused, and the command ended with %v", refused, err)
		}
		for i, want := range strings.Split(strings.TrimSuffix(string(output), "\n"), "\n") {
			if answers[i] != want {
				b.Fatalf("sentence %d is %q from the server and %q from the command", i+1, answers[i], want)
			}
		}
		b.ReportMetric(float64(len(answers))/took.Seconds(), "served/s")
		b.ReportMetric(float64(len(answers))/alone.Seconds(), "command/s")
		b.ReportMetric(alone.Seconds()/took.Seconds(), "ratio")
		b.ReportMetric(float64(len(answers))/batches, "sentences/batch")
		for i, size := range resident {
			b.ReportMetric(size, fmt.Sprintf("MiB-at-%d/3", i+1))
		}
		b.ReportMetric(0, "ns/op")
	}
}

// BenchmarkServeOverload has more clients than the server has connections, and the clients ignore Retry-After.
func BenchmarkServeOverload(b *testing.B) {
	for b.Loop() {
		s := startServer(b)
		answers, refused, took := s.load(b, 2048, *serveTime/12)
		if refused == 0 {
			b.Error("no request got 429")
		}
		b.ReportMetric(float64(len(answers))/took.Seconds(), "served/s")
		b.ReportMetric(float64(refused)/took.Seconds(), "refused/s")
		b.ReportMetric(s.residentMiB(), "MiB")
		b.ReportMetric(0, "ns/op")
		s.stop(b)
	}
}

// BenchmarkServeBesideLongText times short requests while the server translates a long text that cannot be cut into
// sentences.
func BenchmarkServeBesideLongText(b *testing.B) {
	s := startServer(b)
	defer s.stop(b)
	words := strings.FieldsFunc(strings.Join(s.lines, " "), func(r rune) bool { return !unicode.IsLetter(r) })
	var unpunctuated strings.Builder
	for i := 0; unpunctuated.Len() < 119_000; i++ {
		unpunctuated.WriteString(words[i%len(words)] + " ")
	}
	noise := make([]byte, 15_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	s.timeRequest(b, s.lines[0]) // The first request packs the weights.

	for _, long := range []struct{ name, text string }{
		{"NoFullStop", unpunctuated.String()}, {"Base64", base64.StdEncoding.EncodeToString(noise)},
	} {
		b.Run(long.name, func(b *testing.B) {
			for b.Loop() {
				alone, finished := s.timeRequest(b, s.lines[0]), make(chan time.Duration, 1)
				go func() { finished <- s.timeRequest(b, long.text) }()
				var waits []time.Duration
				for len(waits) == 0 || len(finished) == 0 {
					time.Sleep(50 * time.Millisecond)
					waits = append(waits, s.timeRequest(b, s.lines[0]))
				}
				slices.Sort(waits)
				b.ReportMetric((<-finished).Seconds(), "long-s")
				b.ReportMetric(alone.Seconds(), "short-alone-s")
				b.ReportMetric(waits[len(waits)/2].Seconds(), "short-median-s")
				b.ReportMetric(waits[len(waits)-1].Seconds(), "short-slowest-s")
				b.ReportMetric(0, "ns/op")
			}
		})
	}
}

func (s *served) timeRequest(b *testing.B, text string) time.Duration {
	c, start := client{served: s}, time.Now()
	defer c.hangUp()
	if status, _, err := c.ask(text); err != nil || status != http.StatusOK {
		b.Errorf("status %d: %v", status, err)
	}
	return time.Since(start)
}

// A served model is a running `kindred serve`.
type served struct {
	process *exec.Cmd
	address string
	lines   []string

	source, target string
}

func startServer(b *testing.B, flags ...string) *served {
	if *serveModel == "" {
		b.Skip("needs -serve.model and -serve.text")
	}
	lines, err := corpusfile.ReadText(*serveText)
	check(b, err)
	flags = append([]string{"serve", "--model", *serveModel, "--listen", "127.0.0.1:0"}, flags...)
	s := &served{process: exec.CommandContext(b.Context(), *serveBinary, flags...), lines: lines}
	log, err := s.process.StderrPipe()
	check(b, err)
	check(b, s.process.Start())
	var said []string
	for messages := bufio.NewScanner(log); s.address == "" && messages.Scan(); {
		said = append(said, messages.Text())
		_, _ = fmt.Sscanf(messages.Text(), "serving at http://%s", &s.address) // Notes may come first.
	}
	if s.address == "" {
		b.Fatal(said)
	}
	var settings struct {
		Language map[string]struct{ Code string }
	}
	check(b, json.Unmarshal([]byte(s.get(b, "/frontend/settings")), &settings))
	s.source, s.target = settings.Language["source"].Code, settings.Language["target"].Code
	return s
}

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (s *served) get(b *testing.B, path string) string {
	reply, err := http.Get("http://" + s.address + path)
	check(b, err)
	defer reply.Body.Close()
	body, err := io.ReadAll(reply.Body)
	check(b, err)
	return string(body)
}

func (s *served) metric(b *testing.B, name string) (value float64) {
	_, rest, _ := strings.Cut(s.get(b, "/metrics"), "\n"+name+" ")
	_, err := fmt.Sscan(rest, &value)
	check(b, err)
	return value
}

func (s *served) stop(b *testing.B) {
	check(b, s.process.Process.Signal(os.Interrupt))
	check(b, s.process.Wait())
}

func (s *served) residentMiB() float64 {
	statm, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", s.process.Process.Pid))
	var size, resident int
	_, _ = fmt.Sscan(string(statm), &size, &resident)
	return float64(resident*os.Getpagesize()) / (1 << 20)
}

// load returns the translation of each sentence that got one, by the order of asking, and how many got 429.
func (s *served) load(b *testing.B, clients int, period time.Duration) (answers map[int]string, refused int, took time.Duration) {
	var (
		asked atomic.Int64
		mutex sync.Mutex
		group sync.WaitGroup
	)
	answers, start := map[int]string{}, time.Now()
	for range clients {
		group.Go(func() {
			c := client{served: s}
			defer c.hangUp()
			for time.Since(start) < period {
				i := int(asked.Add(1) - 1)
				status, text, err := c.ask(s.lines[i%len(s.lines)])
				if err != nil || status != http.StatusOK && status != http.StatusTooManyRequests {
					b.Errorf("status %d: %v", status, err)
					return
				}
				if mutex.Lock(); status == http.StatusOK {
					answers[i] = text
				} else {
					refused++
				}
				mutex.Unlock()
			}
		})
	}
	group.Wait()
	return answers, refused, time.Since(start)
}

// A client keeps one connection open, and takes less CPU time than [http.Client] would.
type client struct {
	*served
	connection net.Conn
	replies    *bufio.Reader
}

func (c *client) ask(sentence string) (status int, translation string, err error) {
	if c.connection == nil {
		if c.connection, err = net.Dial("tcp", c.address); err != nil {
			return 0, "", err
		}
		c.replies = bufio.NewReader(c.connection)
	}
	body, _ := json.Marshal(map[string]string{"q": sentence, "source": c.source, "target": c.target})
	fmt.Fprintf(c.connection, "POST /translate HTTP/1.1\r\nHost: %s\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s", c.address, len(body), body)
	reply, err := http.ReadResponse(c.replies, nil)
	if err != nil {
		return 0, "", err
	}
	var answer struct{ TranslatedText string }
	err = json.NewDecoder(reply.Body).Decode(&answer)
	if reply.Body.Close(); reply.Close {
		c.hangUp()
	}
	return reply.StatusCode, answer.TranslatedText, err
}

func (c *client) hangUp() {
	if c.connection != nil {
		c.connection.Close()
		c.connection = nil
	}
}
