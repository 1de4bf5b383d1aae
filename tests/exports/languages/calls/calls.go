// Prints, by name, what each way of making an error sends.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http/httptest"
	"os"

	"example.test/shop/api"
)

func sent(err error) json.RawMessage {
	recorder := httptest.NewRecorder()
	request := httptest.NewRequest("GET", "/", nil)
	request.Header.Set("X-Request-ID", "req_1")
	api.Responder{Log: func(string, ...any) {}}.Write(recorder, request, err)
	return recorder.Body.Bytes()
}

func matches(err error) bool {
	var value api.OutOfRange
	var pointer *api.OutOfRange
	var problem *api.Problem
	return errors.Is(err, api.ErrOutOfRange) && !errors.Is(err, api.ErrConflict) && !errors.As(err, new(*api.Conflict)) &&
		errors.As(err, &value) && value.Max == 100 && errors.As(err, &pointer) && pointer.Min == 1 &&
		errors.As(err, &problem) && problem.Status == 422
}

func filled(err error) (found *api.OutOfRange) {
	errors.As(err, &found)
	return found
}

func main() {
	literal := api.OutOfRange{Min: 1, Max: 100}
	received := api.Parse(422, nil, sent(literal), nil)
	job := api.AsyncTooSlow{Min: 1, Max: 100}
	failure, _ := job.InLanguage("ja")
	var found *api.AsyncTooSlow
	detailed := literal.With(api.WithDetail("Mine."))
	_ = json.NewEncoder(os.Stdout).Encode(map[string]any{
		"named":           sent(literal),
		"optional":        sent(api.OutOfRange{Min: 1, Max: 100, Step: 5}),
		"async":           failure,
		"own detail":      filled(detailed).Problem.Message("ja"),
		"registry detail": received.Message("ja"),
		"gateway":         api.Parse(502, nil, []byte("<html>"), nil).Policy(),
		"own 502":         api.Parse(502, nil, []byte(`{"type": "https://docs.acme.example/errors/newer"}`), nil).Policy(),

		"pointer":          sent(&literal),
		"wrapped":          sent(fmt.Errorf("checking: %w", literal)),
		"zero":             sent(api.OutOfRange{Max: 100}),
		"optional zero":    sent(literal.With(api.WithMember("step", 0))),
		"marshalled":       literal,
		"marshalled async": &job,
		"text":             literal.Error(),
		"not JSON":         api.Conflict{Ratio: math.NaN()}.Error(),
		"added to":         sent(filled(detailed).With(api.WithMember("step", 5))),
		"original":         sent(detailed),
		"relayed":          []any{sent(filled(received)), sent(filled(received).With(api.WithDetail("Mine.")))},
		"matches": []bool{
			matches(literal), matches(&literal), matches(fmt.Errorf("%w", &literal)), matches(detailed), matches(received),
			errors.Is(job, api.ErrAsyncTooSlow), errors.As(job, &found) && found.Failure.Code == "too-slow",
		},
	})
}
