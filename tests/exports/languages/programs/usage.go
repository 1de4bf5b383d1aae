// Checks the package as its user sees it, and prints the bodies that it sends.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"strings"

	"example.test/shop/api"
)

func require(condition bool, what string) {
	if !condition {
		panic(what)
	}
}

func send(err error) (response *http.Response, logged string) {
	recorder := httptest.NewRecorder()
	responder := api.Responder{Log: func(format string, values ...any) { logged = fmt.Sprintf(format, values...) }}
	responder.Write(recorder, httptest.NewRequest("GET", "/runs/1", nil), err)
	fmt.Println(recorder.Body)
	return recorder.Result(), logged
}

func main() {
	cause := errors.New("secret")
	for reason, err := range map[string]error{
		"secret":             cause,
		"other_statuses":     api.Conflict{}.With(api.WithStatus(418)),
		"is not a member":    api.Conflict{}.With(api.WithMember("other", 1)),
		"has the type":       api.Conflict{}.With(api.WithMember("request_id", 1)),
		"cannot be sent":     api.Conflict{}.With(api.WithMember("request_id", math.NaN())),
		"not a problem type": api.New("other"),
		"0 Made by hand":     &api.Problem{Title: "Made by hand"},
		"secret at /runs/1":  api.InternalError{}.With(api.WithCause(cause)),
	} {
		response, logged := send(err)
		require(errors.Is(api.Read(response), api.ErrInternalError), reason+" leaves as the registry's 500")
		body, _ := io.ReadAll(response.Body)
		require(len(body) > 0 && !strings.Contains(string(body), "secret"), "the body stays readable, and tells nothing")
		require(strings.Contains(logged, reason), reason+" is not in: "+logged)
	}

	response, logged := send(fmt.Errorf("wrapped: %w", api.ErrUnauthorized))
	require(response.Header.Get("WWW-Authenticate") == "Bearer" && logged == "", "a constant can be sent")

	err := fmt.Errorf("wrapped: %w", api.Conflict{}.With(api.WithCause(cause), api.WithDetail("Mine.")))
	var conflict *api.Conflict
	require(errors.Is(err, api.ErrConflict) && errors.Is(err, cause) && errors.As(err, &conflict), "its own type")
	require(!errors.Is(err, api.ErrForbidden) && !errors.As(err, new(*api.Forbidden)), "another type")
	require(conflict.Problem.Body("ja")["detail"] == "Mine.", "a given detail stays")
	marshalled, _ := json.Marshal(conflict.Problem)
	require(errors.Is(api.Parse(409, nil, marshalled, nil), api.ErrConflict), "json.Marshal writes the body")
	require(api.Read(&http.Response{StatusCode: 204}) == nil, "a success is no problem")
}
