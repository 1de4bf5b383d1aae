// The set-ups that the manual's table names, checked against each framework's own types.
import "reflect-metadata";
import * as nest from "@nestjs/common";
import { NestFactory } from "@nestjs/core";
import { ExpressAdapter } from "@nestjs/platform-express";
import { FastifyAdapter } from "@nestjs/platform-fastify";
import { Type } from "class-transformer";
import { IsEmail, MaxLength, ValidateNested } from "class-validator";
import Fastify, { type FastifyInstance } from "fastify";
import { Hono } from "hono";
import { Hono as Hono5 } from "hono5";
import * as v from "valibot";
import { AppError } from "./app_error.js";
import { createProblem, installFastify, installHono, invalidFields, nestFilter } from "./errors.js";

function missing(): never {
  throw createProblem("billing/invoice-not-found", { invoice_id: "inv_42" });
}

export const fastify: FastifyInstance = Fastify({ frameworkErrors: (...failure) => fastify.errorHandler(...failure) });
installFastify(fastify);
fastify.get("/invoices/:id", missing);

export const hono = new Hono();
installHono(hono);
hono.get("/invoices/:id", missing);

export const hono5 = new Hono5();
installHono(hono5);
hono5.get("/invoices/:id", missing);

export function rejectedByValibot(schema: v.GenericSchema, body: unknown): Error | null {
  const result = v.safeParse(schema, body);
  return result.success ? null : invalidFields(result);
}

class Line {
  @MaxLength(5) name!: string;
}

class Invoice {
  @IsEmail() email!: string;
  @MaxLength(2, { message: "Use a country's code." }) country!: string;
  @ValidateNested() @Type(() => Line) lines!: Line[];
}

@nest.Controller()
class Invoices {
  @nest.Get("invoices/:id") get() {
    missing();
  }

  @nest.Post("invoices") create(@nest.Body() _invoice: Invoice) {}

  @nest.Get("fail/:how") fail(@nest.Param("how") how: string) {
    if (how === "plain") throw new nest.NotFoundException();
    if (how === "worded") throw new nest.ConflictException("It is paid.");
    throw how === "own" ? new AppError("Email already taken") : new Error("hunter2");
  }
}

@nest.Module({ controllers: [Invoices] })
class Shop implements nest.NestModule {
  configure(consumer: nest.MiddlewareConsumer) {
    consumer.apply(() => Promise.reject(new nest.ForbiddenException())).forRoutes("guarded");
  }
}

export async function nestOn(platform: string) {
  const adapter = platform === "express" ? new ExpressAdapter() : new FastifyAdapter();
  const app = await NestFactory.create(Shop, adapter, { logger: false });
  app.useGlobalFilters(nestFilter({ log() {} }));
  app.useGlobalPipes(new nest.ValidationPipe({ exceptionFactory: invalidFields }));
  return app;
}
