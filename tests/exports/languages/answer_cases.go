// Answers a list of cases on standard input. It is compiled into the exported package.
package main

import (
	"encoding/hex"
	"encoding/json"
	"net/http"
	"net/url"
	"os"
	"time"
)

type question struct {
	Job, URL, Locale, Message, Slug, Error, Accept string
	Body                                           string `json:"body_hex"`
	Detail                                         *string
	Status                                         int
	Now                                            int64
	Headers                                        map[string]string
	Locales                                        []string
	Path                                           []any
	Values, Resource                               json.RawMessage
}

type answer = map[string]any

func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}

func (q question) problem() *Problem {
	header := http.Header{}
	for name, value := range q.Headers {
		header.Add(name, value)
	}
	var base *url.URL
	if q.URL != "" {
		base, _ = url.Parse(q.URL)
	}
	body, _ := hex.DecodeString(q.Body)
	return Parse(q.Status, header, body, base)
}

func (q question) answer() any {
	p, f, values := q.problem(), ParseFailure(q.Resource), jsonObject(q.Values)
	switch q.Job {
	case "parse":
		return answer{
			"type": p.URI, "slug": orNull(string(p.Type)), "status": p.Status, "title": p.Title,
			"detail": orNull(p.Detail), "instance": orNull(p.Instance), "extensions": p.Extensions,
		}
	case "parse_async":
		if f == nil {
			return nil
		}
		return answer{
			"code": orNull(f.Code), "known": f.Name != "", "title": orNull(f.Title), "detail": orNull(f.Detail),
			"next_action": orNull(f.NextAction), "extensions": f.Extensions,
		}
	case "policy":
		if wait, ok := p.RetryAfter(time.Unix(q.Now, 0)); ok {
			return []any{p.Policy(), wait.Seconds()}
		}
		return []any{p.Policy(), nil}
	case "fill":
		return fill(q.Message, func(name string) (any, bool) { value, has := values[name]; return value, has })
	case "negotiate":
		return orNull(preferredLocale(q.Accept, q.Locales))
	case "recognise":
		for name, value := range p.Extensions {
			if p.Type != "" && p.entry().Values[name].Required {
				values[name] = value
			}
		}
		return answer{
			"type": p.URI, "slug": orNull(string(p.Type)), "code": orNull(p.Code), "request_id": orNull(p.RequestID),
			"candidates": append([]string{}, p.Candidates...), "values": values, "message": orNull(p.Message(q.Locale)),
		}
	case "recognise_async":
		return answer{
			"name": orNull(string(f.Name)), "code": orNull(f.Code), "candidates": append([]string{}, f.Candidates...),
			"detail": orNull(f.Detail), "message": orNull(f.Message(q.Locale)), "advice": orNull(f.Advice(q.Locale)),
		}
	case "field_pointer":
		return FieldPointer(q.Path...)
	case "read_fields":
		fields := []answer{}
		for _, field := range p.FieldErrors() {
			fields = append(fields, answer{
				"path": field.Path(), "code": orNull(field.Code), "detail": orNull(field.Detail), "constraints": field.Constraints,
			})
		}
		return fields
	case "build":
		var options []Option
		for name, value := range values {
			options = append(options, WithMember(name, value))
		}
		if q.Detail != nil {
			options = append(options, WithDetail(*q.Detail))
		}
		if built, ok := New(Type(q.Slug), options...).(*Problem); ok {
			return built.Body(q.Locale)
		}
		return nil
	case "build_async":
		built, err := NewFailure(FailureName(q.Error), q.Locale, values)
		if err == nil && q.Detail != nil {
			built.Detail = *q.Detail
		}
		return built
	}
	panic("no such job: " + q.Job)
}

func main() {
	var questions []question
	if err := json.NewDecoder(os.Stdin).Decode(&questions); err != nil {
		panic(err)
	}
	answers := []any{}
	for _, asked := range questions {
		answers = append(answers, asked.answer())
	}
	if err := json.NewEncoder(os.Stdout).Encode(answers); err != nil {
		panic(err)
	}
}
